format: 1
agent:
  slug: farm-machines
  name: Harrowgate Vale parts and sales
  mode: verified_only
qa:
- key: p1
  questions:
  - How much does the TR-120 tractor cost?
  - TR-120 list price
  answer: The TR-120 lists at $84,500.
- key: p2
  questions:
  - What is the price of the TR-150?
  answer: The TR-150 lists at $109,000.
- key: h1
  questions:
  - How much horsepower does the TR-120 have?
  answer: The TR-120 produces 118 hp.
- key: h2
  questions:
  - What is the engine power of the TR-150?
  - TR-150 rated output
  answer: The TR-150 produces 152 hp.
- key: o1
  questions:
  - How much engine oil does the TR-120 take?
  answer: The TR-120 takes 14 litres of engine oil.
- key: o2
  questions:
  - What is the engine oil capacity of the TR-150?
  answer: The TR-150 holds 17 litres of engine oil.
- key: f1
  questions:
  - How big is the fuel tank on the TR-120?
  answer: The TR-120 tank holds 190 litres.
- key: l1
  questions:
  - What can the rear linkage on the TR-150 lift?
  - TR-150 rear lift capacity
  answer: The rear linkage lifts 6,200 kg.
- key: l2
  questions:
  - What is the front linkage capacity of the TR-150?
  answer: The front linkage lifts 2,800 kg.
- key: tf
  questions:
  - What pressure should the front tyres on the TR-120 be?
  answer: Run the front tyres at 1.6 bar.
- key: tr
  questions:
  - What is the rear tyre pressure for the TR-120?
  answer: Run the rear tyres at 1.3 bar.
- key: af
  questions:
  - Which air filter fits the TR-120?
  - TR-120 air filter part number
  answer: Use air filter AF-2210.
- key: ff
  questions:
  - Which fuel filter do I need for the TR-120?
  answer: Use fuel filter FF-3305.
- key: b1
  questions:
  - Is belt VB-7741 in stock?
  - Do you have VB-7741 on the shelf?
  answer: Yes, VB-7741 is a stocked line.
- key: b2
  questions:
  - Can I get belt VB-7714 from stock?
  answer: No, VB-7714 is ordered in and takes five days.
- key: hp
  questions:
  - How much is hydraulic pump HP-880?
  answer: The HP-880 is $1,340.
- key: sup
  questions:
  - What replaces part BR-1002?
  - BR-1002 supersession
  answer: BR-1002 is replaced by BR-1060.
- key: bs
  questions:
  - What size bales does the RB-45 baler make?
  answer: The RB-45 makes bales 1.2 m wide and 1.5 m in diameter.
- key: bp
  questions:
  - What PTO speed does the RB-45 need?
  answer: The RB-45 runs at 540 rpm.
- key: bp2
  questions:
  - At what PTO speed do I run the RB-60?
  answer: The RB-60 runs at 1,000 rpm.
- key: mw
  questions:
  - What is the cutting width of the DM-280 mower?
  - How wide does the DM-280 cut?
  answer: The DM-280 cuts 2.8 m.
- key: mk
  questions:
  - How heavy is the DM-280?
  answer: The DM-280 weighs 740 kg.
- key: st
  questions:
  - What is the tank capacity of the SP-24 sprayer?
  answer: The SP-24 holds 3,000 litres.
- key: sw
  questions:
  - How do I winterise the SP-24 sprayer?
  - Preparing the SP-24 for frost
  answer: Drain and rinse it, then circulate antifreeze through the pump and lines.
- key: g
  questions:
  - How much grain does the CH-900 combine hold?
  answer: The CH-900 grain tank holds 10,500 litres.
- key: s5
  questions:
  - What is included in the 500-hour service?
  - 500 hour service checklist
  answer: It covers engine oil, oil and fuel filters and a brake check.
- key: s10
  questions:
  - What gets done at the 1,000-hour service?
  answer: It covers all fluids and filters and the valve clearances.
- key: wn
  questions:
  - What is the warranty on new tractors?
  - How long are new tractors guaranteed?
  - New tractor warranty period
  answer: New tractors have a three-year warranty.
- key: wu
  questions:
  - How long is the warranty on used tractors?
  answer: Used tractors have a six-month warranty.
- key: wp
  questions:
  - What guarantee comes with spare parts?
  answer: Spare parts are guaranteed for 12 months.
- key: n24
  questions:
  - What is the interest rate on 24-month finance?
  answer: The rate over 24 months is 2.9%.
- key: n48
  questions:
  - What rate do you charge for financing over 48 months?
  answer: The rate over 48 months is 4.9%.
- key: dep
  questions:
  - What deposit is needed to order a new tractor?
  answer: We ask for 10% with the order.
- key: ti
  questions:
  - Do you take trade-ins?
  - Can I part-exchange my old machine?
  answer: Yes. Send photos and the serial number for a valuation.
- key: d50
  questions:
  - What does machine delivery cost for 50 km?
  answer: A 50 km delivery is $180.
- key: oa
  questions:
  - What are the opening hours at the Aldmoor branch?
  answer: Aldmoor opens 7:30 to 17:30.
- key: ob
  questions:
  - When is the Birchwick branch open?
  answer: Birchwick opens 8:00 to 17:00.
- key: xf
  questions:
  - Can you transfer parts from Aldmoor to Birchwick?
  answer: Yes, a van leaves Aldmoor for Birchwick at noon.
- key: ru
  questions:
  - Can I return an unopened part?
  answer: Yes, unopened parts can be returned within 30 days.
- key: ro
  questions:
  - Do you take back parts that have been opened?
  answer: No, opened parts cannot be returned.
- key: cut
  questions:
  - What is the cut-off for next-day parts delivery?
  - Latest time to order parts for tomorrow
  answer: Order by 15:00 for next-day delivery.
- key: call
  questions:
  - How much is the call-out fee for a field mechanic?
  answer: The call-out fee is $95.
- key: lab
  questions:
  - What is the workshop labour rate per hour?
  answer: Workshop labour is $110 an hour.
- key: hire
  questions:
  - How much is it to hire a telehandler for a day?
  answer: One day of telehandler hire is $260.
- key: e1
  questions:
  - What does fault code E-214 mean?
  answer: E-214 means low fuel rail pressure.
- key: e2
  questions:
  - Why is my tractor showing E-330?
  answer: E-330 means the transmission oil is too hot.
- key: de
  questions:
  - How do I engage the diff lock?
  answer: Slow down, straighten the wheels and press the yellow floor button.
- key: dd
  questions:
  - How do I disengage the diff lock?
  answer: Tap either brake pedal to release it.
- key: la
  questions:
  - How do I attach the FL-30 loader?
  answer: Drive into the frame, insert both pins and connect the hoses.
- key: lr
  questions:
  - How do I remove the FL-30 loader?
  answer: Lower the stands, pull both pins, uncouple the hoses and reverse out.
- key: cv
  questions:
  - How do I change the PTO from 540 to 1000 rpm?
  answer: Stop the PTO, then bolt on the 21-spline stub for 1000 rpm.
- key: sn
  questions:
  - Where is the serial number on the TR-150?
  answer: It is on a plate behind the right-hand cab step.
- key: demo
  questions:
  - Can I book an on-farm demonstration?
  - I'd like a demo at my farm
  answer: Yes, call the sales desk to choose a date.
- key: acc
  questions:
  - How do I open a trade account?
  answer: Fill in the form at the counter and give two trade references.
- key: gps
  questions:
  - Can I transfer field maps from the GuideLine display to my computer?
  answer: Yes, choose Export maps on the display and save them to a USB stick.
