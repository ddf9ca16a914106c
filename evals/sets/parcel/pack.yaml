format: 1
agent:
  slug: parcel
  name: Courier support
  mode: verified_only
qa:
- key: late
  questions:
  - My parcel was due Monday and still isn't here.
  - You promised yesterday, and I'm still waiting.
  - Why is my delivery running late?
  - The date keeps slipping and I need those shoes.
  - My order is overdue.
  - Tracking says delayed, can you hurry it?
  - Please chase my box, it's behind schedule.
  - The gift missed its arrival date and is still travelling.
  - You've postponed it twice already.
  - What is causing this delay?
  answer: We will chase any parcel past its due date.
- key: lost
  questions:
  - I think you've lost my parcel.
  - It's been two months, it must be gone.
  - Please start a missing parcel search.
  - My shipment vanished in your network.
  - I want to report a package lost.
  - Your colleague said it's untraceable.
  - Can someone hunt through the warehouse for it?
  - The seller says you misplaced my order.
  - My guitar went missing while you had it.
  - You emailed that you can't find it.
  answer: We will open a search for your lost parcel.
- key: not_received
  questions:
  - It says delivered but I have nothing.
  - Tracking shows handed to resident, which never happened.
  - Why is it marked complete when nobody came?
  - Supposedly it arrived at two, but I can't see it.
  - The status is delivered, yet the mailroom has nothing.
  - I never got the order you say you dropped off.
  - You closed it as delivered with no parcel here.
  - I've looked everywhere since the delivery confirmation.
  - It shows signed for, though none of us got it.
  - Your system says it's with me, and it isn't.
  answer: We will check the delivery scan with the driver.
- key: damaged
  questions:
  - My vase arrived smashed.
  - The box was crushed and the toy is broken.
  - Everything inside is soaked and ruined.
  - How do I report damage?
  - You've bent my prints.
  - My goods were harmed in transit.
  - The bottles leaked after being broken on the way.
  - My buyer says the frame came snapped.
  - The speaker turned up badly scratched.
  - I've received a mangled package.
  answer: Send photos of the damage within 14 days.
- key: contents_missing
  questions:
  - The box arrived empty.
  - Someone opened it and took the phone.
  - Items are missing from inside my parcel.
  - The seal was cut and my watch isn't there.
  - My package has been pilfered.
  - The envelope came slit with nothing in it.
  - Half the contents have disappeared.
  - It was tampered with and the charger removed.
  - The bag was open and one shoe is missing.
  - It arrived lighter, minus the camera.
  answer: Keep the packaging while we investigate missing contents.
- key: wrong_parcel
  questions:
  - I've got somebody else's parcel.
  - This box has a stranger's name on it.
  - Please take back a package that isn't mine.
  - Nobody called Ahmed lives here but his order came.
  - I was handed the wrong person's box.
  - A packet for the previous tenant turned up.
  - Your driver gave us another firm's goods.
  - This label isn't for me.
  - We received a misaddressed item belonging to someone else.
  - There's a parcel on my step for another town.
  answer: We will collect a parcel that is not yours.
- key: track
  questions:
  - Where is my parcel right now?
  - I'd like to track a shipment.
  - What's the status of my order?
  - I posted it yesterday and wonder where it is.
  - Show me the latest scan.
  - How can I follow its progress?
  - Can I see my package on a map?
  - Please check on consignment 5521.
  - Is my shipment on its way?
  - Give me an update on its whereabouts.
  answer: Enter your number on the Track page.
- key: tracking_invalid
  questions:
  - My tracking number isn't recognised.
  - The site says no such shipment.
  - Why is my reference invalid?
  - The seller's number gives an error.
  - Your tracker has no record of this ID.
  - The tracking code doesn't work.
  - The number on my receipt returns no results.
  - Your app won't accept my parcel number.
  - I get unknown barcode when searching.
  - The lookup says my number is the wrong format.
  answer: New tracking numbers take 12 hours to activate.
- key: tracking_forgot
  questions:
  - I've lost my tracking number.
  - Where do I find my parcel reference?
  - The shop never gave me a tracking ID.
  - Can you resend my consignment number?
  - Can you find the number from my postcode?
  - I don't have a code to track with.
  - Please remind me of my tracking code.
  - I forgot to note the waybill number.
  - How do I retrieve my reference?
  - I need my tracking ID sent again.
  answer: We can recover a tracking number from your details.
- key: window
  questions:
  - What time will the driver come today?
  - Can you give me a delivery slot?
  - Will it be morning or afternoon?
  - How many stops are ahead of me?
  - When do I get my time window?
  - Can you narrow down today's arrival?
  - What's the driver's ETA?
  - I know it's coming today, but when?
  - Tell me the hour it will arrive.
  - How long until the van reaches me?
  answer: Your one-hour slot is texted on delivery morning.
- key: address
  questions:
  - I need to change the delivery address.
  - I typed the wrong house number.
  - Please send it to my office instead.
  - The postcode on my shipment needs correcting.
  - Can you reroute it to my sister's in York?
  - It's heading to my old home.
  - How do I edit the destination?
  - The recipient gave me a new address after I posted.
  - Update where this parcel is going.
  - I picked the billing address by mistake.
  answer: Change the delivery address under Manage Parcel.
- key: date
  questions:
  - Can you deliver Friday instead?
  - I won't be home on the planned day.
  - Please change my delivery date.
  - I'm on holiday, so bring it after the 12th.
  - How do I pick another day to receive it?
  - Push my delivery to next week.
  - I'd like it to arrive later than scheduled.
  - Reschedule the upcoming drop-off please.
  - Don't bring it today, make it Tuesday.
  - Can I swap the arrival day?
  answer: Choose another delivery day under Manage Parcel.
- key: redelivery
  questions:
  - I missed the driver, can he come again?
  - I found a sorry we missed you card.
  - How do I book redelivery?
  - Nobody was in yesterday, so what now?
  - I was at work when you tried.
  - Please bring it back, I just missed it.
  - I slept through the doorbell, sorry.
  - Can you reattempt tomorrow?
  - I need to rearrange after a missed delivery.
  - The van left before I got downstairs.
  answer: Book redelivery using your missed-delivery card.
- key: false_attempt
  questions:
  - You say nobody was home but I was.
  - The driver never rang and marked it attempted.
  - That failed attempt is a lie.
  - My camera shows no one tried to deliver.
  - It says business closed, but we were open.
  - I watched the van drive past and got a missed you text.
  - I dispute that delivery was attempted.
  - Three of us were in and it says no answer.
  - It claims no access, though the gate was open.
  - There was no knock, whatever your log says.
  answer: We will investigate the incorrectly recorded attempt.
- key: safe_place
  questions:
  - Please leave it in the porch.
  - Can I set a safe place?
  - Put my parcel in the shed.
  - I authorise leaving it unattended.
  - How do I say where to hide it?
  - Leave the box by the back door.
  - I'd like it left in my greenhouse.
  - No need to wait, the doorstep is fine.
  - Add a note to drop it inside the gate.
  - Can I choose a spot outside for it?
  answer: Nominate a safe place under Manage Parcel.
- key: neighbour
  questions:
  - Can you leave it with my neighbour?
  - Give it to number 8 if I'm out.
  - I'd like to nominate a neighbour.
  - The people opposite can accept it.
  - Try next door should nobody answer.
  - How do I name a preferred neighbour?
  - Either adjoining house will hold it.
  - May my neighbour sign in my place?
  - Please let the couple upstairs have it.
  - My neighbour offered to take delivery.
  answer: Nominate a neighbour under Manage Parcel.
- key: to_locker
  questions:
  - Can you divert it to a locker?
  - I'd rather collect from a shop.
  - Switch my delivery to click and collect.
  - Redirect it to the parcel shop please.
  - Change this to collection at a store.
  - I want to fetch it from an access point instead.
  - How do I choose locker delivery for this order?
  - Reroute mine to a collection counter.
  - Please put it in a pickup shop near work.
  - Can I swap doorstep for self collection?
  answer: Divert to a shop or locker under Manage Parcel.
- key: locker_fault
  questions:
  - The locker won't open.
  - My collection PIN is rejected.
  - The compartment door is jammed.
  - The locker won't scan my QR code.
  - I closed the hatch before taking my parcel.
  - The pickup machine has frozen.
  - Your locker says out of order.
  - The keypad isn't responding.
  - The unlock code says expired at the machine.
  - I can't get my compartment unlocked.
  answer: Call the number on the locker for remote opening.
- key: hold_time
  questions:
  - How long will the shop keep my parcel?
  - What's the deadline for collecting?
  - How many days do you hold items?
  - When does my collection period end?
  - How long before an uncollected box goes back?
  - What's my last day to pick it up?
  - Is there a time limit on locker storage?
  - Will you keep it at the counter for a fortnight?
  - What is the holding period?
  - Until when can I collect?
  answer: Pickup points keep parcels for ten days.
- key: collect_id
  questions:
  - What ID do I need to collect?
  - Is a driving licence enough at the depot?
  - Do I need proof of address at the counter?
  - Must I show a passport for pickup?
  - Which documents are accepted for collection?
  - Can I collect without identification?
  - Does the store check who I am?
  - Is the collection barcode all I need to show?
  - How do I prove the parcel is mine at the depot?
  - Will a bank card do as ID?
  answer: Bring photo ID and your collection code.
- key: customs_held
  questions:
  - My parcel is stuck in customs.
  - Why is it being held at the border?
  - When will customs release it?
  - My order from Japan has been detained for inspection.
  - How do I get my shipment cleared?
  - Tracking shows a customs hold.
  - Can you chase the customs office?
  - Clearance is taking forever.
  - What's blocking it at import?
  - Customs stopped my package.
  answer: We will ask customs what is needed for release.
- key: duty_pay
  questions:
  - How do I pay the import duty?
  - I need the link to settle customs charges.
  - Can I pay duty at the door?
  - Where do I send the customs payment?
  - Can I settle the border fee online?
  - Let me pay the import bill now.
  - Do you take customs payments by phone?
  - What's the way to pay the tariff?
  - I can't find the page for paying import tax.
  - Please take payment for my customs fees.
  answer: Pay import duty through the link on your tracking page.
- key: duty_why
  questions:
  - Why do I owe import duty?
  - What is this customs charge for?
  - How is duty calculated?
  - Please explain the import VAT.
  - Who decides the customs amount?
  - What's the reason for this tariff?
  - Why are overseas orders taxed?
  - What does duties and taxes mean?
  - What is import tax based on?
  - Can you break down the duty?
  answer: Import duty is a government tax based on value and type of goods.
- key: customs_form
  questions:
  - Which customs form do I need?
  - How do I fill in the declaration?
  - Do I need a commercial invoice?
  - What goes in the HS code box?
  - Where can I get a CN23?
  - What export documents are required?
  - Must I declare contents when sending abroad?
  - Help me complete the international paperwork.
  - What value do I write on the customs form?
  - Is a proforma needed for samples?
  answer: Complete the customs declaration while booking.
- key: quote
  questions:
  - How much is it to send a parcel?
  - I'd like a quote for 5kg to Paris.
  - What are your shipping rates?
  - Can you price two boxes to Texas?
  - What's the cheapest way to send books?
  - Give me an estimate for express.
  - How much is overnight postage?
  - Where's your price calculator?
  - I want the cost before I book.
  - What will I pay to ship to Italy?
  answer: Get a price from our online calculator.
- key: overcharge
  questions:
  - You charged more than the quote.
  - My shipping fee is wrong.
  - I was billed for 10kg and it weighed three.
  - I dispute this oversize surcharge.
  - You've overcharged me for postage.
  - That remote area fee is a mistake, I live downtown.
  - The amount taken doesn't match my booking.
  - Please correct the inflated shipping bill.
  - This weight adjustment is false.
  - I paid more than the agreed price.
  answer: We will review and correct a wrong shipping charge.
- key: fee_explained
  questions:
  - What is the fuel surcharge?
  - Can you explain the handling fee?
  - What does the peak surcharge cover?
  - Why is there an oversize fee?
  - How do your surcharges work?
  - What does non-conveyable fee mean?
  - Help me understand the extras on my shipping bill.
  - How is the fuel levy worked out?
  - When does an out of area fee apply?
  - What is this admin charge about?
  answer: Shipping surcharges are explained in our fee guide.
- key: double_charge
  questions:
  - I was charged twice.
  - There are two identical payments for one label.
  - Please refund the duplicate charge.
  - The page refreshed and billed me again.
  - I've paid double for one booking.
  - The same shipment appears twice on my statement.
  - My card was hit three times for one parcel.
  - Reverse the repeated transaction please.
  - My payment went through twice.
  - Why is there a second identical debit?
  answer: We will refund a duplicate payment.
- key: payment_failed
  questions:
  - My card was declined.
  - The payment won't go through.
  - I get an error paying for the label.
  - PayPal fails every time I book.
  - Why was my transaction rejected?
  - I can't complete payment.
  - The pay button does nothing.
  - Checkout crashes when I submit my card.
  - It says authorisation failed.
  - Your site won't take my money.
  answer: Try another card or ask your bank about the decline.
- key: invoice
  questions:
  - I need a VAT invoice.
  - Can you send me a receipt?
  - Where do I download invoices?
  - Please resend March's bill.
  - I never got a payment receipt.
  - Could I have an invoice in PDF?
  - I need copies of last year's bills.
  - How do I print proof of purchase?
  - Please issue an invoice for booking 771.
  - I'd like a record of my payment.
  answer: Download invoices from Order History.
- key: cancel
  questions:
  - I want to cancel my shipment.
  - I don't need the label anymore.
  - How do I void unused postage?
  - I booked by mistake, please undo it.
  - Cancel booking 4410 please.
  - I've decided not to send it.
  - Delete the shipment I just created.
  - Plans changed and nothing needs posting.
  - Is it too late to cancel my booking?
  - Please annul tomorrow's consignment.
  answer: Cancel an unused booking from Order History.
- key: pickup_book
  questions:
  - Can you collect a parcel from my house?
  - I'd like to book a pickup.
  - Send a van for three boxes tomorrow.
  - How do I arrange a collection?
  - Do you pick up from home?
  - Schedule a courier to take my package.
  - I need a collection this afternoon.
  - Please set up a pickup at our warehouse.
  - Could you fetch a box I'm shipping?
  - Put me down for a Monday collection.
  answer: Book a home collection on the Send page.
- key: pickup_missed
  questions:
  - Nobody came to collect my parcel.
  - The pickup driver didn't show.
  - You missed my booked collection.
  - My pickup was for ten and it never happened.
  - Why wasn't my package picked up?
  - That's the second collection no-show.
  - The collection slot passed with no van.
  - You forgot to fetch my return.
  - I'm still waiting for Monday's pickup.
  - My scheduled collection was skipped.
  answer: We will rebook a failed collection free.
- key: label
  questions:
  - How do I print my label?
  - I don't own a printer.
  - Can the shop print the label for me?
  - I need to reprint my shipping label.
  - Where do I download the label?
  - The label prints cut off.
  - Can I have another copy of the label?
  - What paper size is the label for?
  - Is there a printer-free option?
  - My label came out blank.
  answer: Print your label from Order History or at a shop.
- key: size
  questions:
  - What's the maximum weight?
  - How big can a parcel be?
  - Is there a length limit?
  - Will you take something two metres long?
  - What dimensions do you allow?
  - How heavy is too heavy?
  - Tell me your size restrictions.
  - Can one box weigh 60 pounds?
  - Is there a cap on girth?
  - Does a metre cube exceed your limit?
  answer: Parcels may weigh 30kg and measure 150cm.
- key: prohibited
  questions:
  - Can I send lithium batteries?
  - What items are banned?
  - Do you carry aerosols?
  - Is perfume prohibited?
  - Where's the restricted goods list?
  - Am I allowed to mail medicine?
  - Can fireworks go by courier?
  - Is it permitted to send cash?
  - Do you accept live plants?
  - Does nail polish count as dangerous goods?
  answer: Check our restricted items list before sending.
- key: packing
  questions:
  - How should I pack fragile things?
  - What's the best way to wrap a mirror?
  - How much bubble wrap should I use?
  - Is a reused box sturdy enough?
  - Do you have packaging guidelines?
  - Should I double box a monitor?
  - How do I stop things rattling inside?
  - I need tips on boxing a guitar.
  - How do I prepare glass so it survives?
  - What filler do you recommend?
  answer: Use a strong box with five centimetres of padding.
- key: insurance
  questions:
  - Can I insure my parcel?
  - How much cover is included?
  - What does extra cover cost?
  - How do I add insurance?
  - Do you offer protection for valuables?
  - What's the maximum insured value?
  - Is insurance part of standard shipping?
  - I'd like a higher compensation limit.
  - What does your insurance include?
  - I want full value cover before sending.
  answer: Add cover of up to 5,000 when booking.
- key: claim_status
  questions:
  - What's happening with my claim?
  - I filed for compensation weeks ago and heard nothing.
  - Has claim 3392 been approved?
  - When will my claim be paid?
  - Any update on my damage claim?
  - How much longer will the claims team take?
  - Did you receive my claim?
  - Please check my compensation case.
  - Is anyone assessing the claim I lodged?
  - I'm waiting on my claim outcome.
  answer: Follow your existing claim in the Claims portal.
- key: driver
  questions:
  - Your driver was rude.
  - The courier swore at me.
  - I want to complain about a driver.
  - Your van was speeding down our street.
  - He was aggressive at the door.
  - I'd like to report a courier's behaviour.
  - Your driver blocked my drive and laughed.
  - The courier insulted my husband.
  - I felt threatened by your delivery person.
  - He was so unprofessional today.
  answer: We will investigate your complaint about the driver.
