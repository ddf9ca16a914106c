format: 1
agent:
  slug: airline
  name: Larkspan Air
  mode: verified_only
qa:
- key: cab-w
  questions:
  - How heavy can my cabin bag be?
  - Carry-on weight limit
  - What is the most my hand luggage may weigh?
  - How many kilos can I take on board?
  - I need the weight allowance for a cabin bag
  answer: A cabin bag may weigh up to 8 kg.
- key: cab-s
  questions:
  - What size can my cabin bag be?
  - Carry-on dimensions
  - How big is hand luggage allowed to be?
  - What measurements must a cabin case fit?
  answer: A cabin bag may measure up to 55 x 40 x 20 cm.
- key: b-eco
  questions:
  - What is the checked baggage allowance in Economy?
  - How much can I check in on an Economy ticket?
  - Economy hold luggage limit
  - Flying Economy, how heavy can my suitcase be?
  - How many checked bags come with Economy?
  answer: Economy includes one checked bag of 23 kg.
- key: b-biz
  questions:
  - What hold luggage does Business class include?
  - Business checked allowance
  - How many suitcases may a Business passenger check?
  - I'm in Business, what can go in the hold?
  answer: Business includes two checked bags of 32 kg each.
- key: x10
  questions:
  - How much is an extra 10 kg of baggage?
  - Price to add 10 kg
  - What do you charge for 10 more kilos?
  - I want to know the cost of a 10 kg top-up
  answer: An extra 10 kg costs $45.
- key: x20
  questions:
  - What does a 20 kg baggage top-up cost?
  - Fee for 20 additional kilos
  - How much to buy another 20 kg?
  - 20 kg extra luggage price
  answer: An extra 20 kg costs $80.
- key: bike
  questions:
  - How much does it cost to take a bicycle?
  - Bike fee
  - What do you charge to fly my bike?
  - Is there a charge for checking a bicycle?
  answer: A bicycle costs $60 each way.
- key: ski
  questions:
  - What is the fee for skis?
  - Do I pay to bring skis?
  - Ski equipment charge
  - How much will my skis cost to carry?
  answer: Skis cost $40 each way.
- key: lost
  questions:
  - How do I report a lost bag?
  - My suitcase didn't arrive
  - Luggage missing, what now?
  - Who do I tell if my bag never came out?
  - My bag wasn't on the belt
  - Where do I file a missing baggage report?
  answer: File a missing bag report at the arrivals baggage desk before leaving the airport.
- key: dam
  questions:
  - How do I claim for a damaged bag?
  - My suitcase came out broken
  - Luggage damage claim
  - You cracked my case, what do I do?
  - Where do I report baggage damage?
  answer: Upload photos under Baggage claims within seven days.
- key: liq
  questions:
  - How much liquid can I take in the cabin?
  - Carry-on liquids rule
  - What size bottles are allowed in hand luggage?
  - Limit on toiletries in my cabin bag
  answer: Containers of up to 100 ml, in one clear one-litre bag.
- key: pow
  questions:
  - Can I take a power bank in my cabin bag?
  - Are portable chargers allowed on board?
  - Power bank in hand luggage
  - May I carry a battery pack in the cabin?
  answer: Yes, power banks up to 100 Wh may go in the cabin.
- key: ch-s
  questions:
  - What is the change fee on a Saver fare?
  - How much to move a Saver booking?
  - Saver rebooking charge
  - I have a Saver ticket, what does a date change cost?
  - Do I pay to change a Saver flight?
  answer: Saver changes cost $70 plus any fare difference.
- key: ch-f
  questions:
  - Is there a fee to change a Flex ticket?
  - Flex change cost
  - What will I pay to switch dates on Flex?
  - Are Flex changes free?
  answer: Flex changes have no fee; you pay only any fare difference.
- key: rf-s
  questions:
  - Is a Saver fare refundable?
  - Can I get my money back on Saver?
  - Saver refund policy
  - If I cancel my Saver ticket, am I reimbursed?
  answer: Saver fares are not refundable.
- key: rf-f
  questions:
  - Can I get a refund on a Flex fare?
  - Flex cancellation refund
  - Do you repay me if I give up a Flex booking?
  - What are the refund rules for Flex?
  answer: Flex fares are fully refundable until departure.
- key: rf-t
  questions:
  - How long does a refund take?
  - When will my refund arrive?
  - Refund processing time
  - How many days until I get my money back?
  - Still waiting on a refund, what's normal?
  answer: Refunds take up to ten working days.
- key: name
  questions:
  - How do I correct a spelling mistake in my name?
  - My name is misspelt on the ticket
  - Fix a name typo
  - The booking has a letter wrong in my surname
  answer: Choose Correct name in Manage booking; up to three letters are free.
- key: ci-o
  questions:
  - When does online check-in open?
  - How early can I check in on the web?
  - Online check-in start time
  - From when can I check in using the app?
  - Earliest online check-in
  answer: Online check-in opens 36 hours before departure.
- key: ci-c
  questions:
  - When does online check-in close?
  - What's the latest I can check in on the app?
  - Web check-in deadline
  - Until when can I check in online?
  answer: Online check-in closes 90 minutes before departure.
- key: bd-d
  questions:
  - When does bag drop close for domestic flights?
  - Domestic bag drop deadline
  - How late can I hand in luggage on a domestic flight?
  - Last time to drop bags when flying within the country
  answer: Domestic bag drop closes 40 minutes before departure.
- key: bd-i
  questions:
  - What is the bag drop cut-off for international flights?
  - International baggage desk closing time
  - Flying abroad, by when must my bags be in?
  - Latest bag drop on an international trip
  answer: International bag drop closes 60 minutes before departure.
- key: gate
  questions:
  - When does the boarding gate close?
  - How late can I get to the gate?
  - Gate closing time
  - By when must I be at the gate?
  answer: The gate closes 20 minutes before departure.
- key: lo
  questions:
  - How long is the flight from Lisbon to Oslo?
  - Lisbon to Oslo flight time
  - How many hours from Lisbon to Oslo?
  - Duration of the Lisbon to Oslo service
  answer: Lisbon to Oslo takes 4 hours 5 minutes.
- key: ol
  questions:
  - How long does it take to fly from Oslo to Lisbon?
  - Oslo to Lisbon duration
  - Time in the air from Oslo to Lisbon
  - Leaving Oslo for Lisbon, how long is the trip?
  answer: Oslo to Lisbon takes 4 hours 25 minutes.
- key: dn
  questions:
  - Which days do you fly from Dublin to Naples?
  - Dublin to Naples operating days
  - On what days can I get from Dublin to Naples?
  - What days of the week is the Dublin to Naples flight?
  answer: Dublin to Naples runs on Tuesdays and Saturdays.
- key: dp
  questions:
  - What days does the Dublin to Porto service run?
  - Dublin to Porto weekly schedule
  - Which days have a flight from Dublin to Porto?
  - I want to go from Dublin to Porto, which days?
  answer: Dublin to Porto runs on Mondays and Fridays.
- key: t-m
  questions:
  - Which terminal do you use in Madrid?
  - Madrid terminal
  - Where at Madrid airport do your flights leave?
  - What terminal should I go to in Madrid?
  answer: We use Terminal 2 in Madrid.
- key: t-r
  questions:
  - What terminal are you at in Rome?
  - Rome departure terminal
  - Flying out of Rome, which terminal?
  - Which building at Rome airport is yours?
  answer: We use Terminal 3 in Rome.
- key: sil
  questions:
  - How many points do I need for Silver?
  - Silver tier threshold
  - What does it take to reach Silver?
  - How do I qualify for Silver status?
  answer: Silver takes 15,000 points in a year.
- key: gold
  questions:
  - How many points does Gold status require?
  - Gold qualification
  - When do I become a Gold member?
  - What must I earn to get to Gold?
  - Points target for Gold
  answer: Gold takes 40,000 points in a year.
- key: l-s
  questions:
  - Do Silver members get lounge access?
  - Silver lounge entry
  - Can I use the lounge with Silver?
  - Does a Silver card get me into the lounge?
  answer: Silver members get two lounge visits a year.
- key: l-g
  questions:
  - Is the lounge included for Gold members?
  - Gold lounge benefit
  - I'm Gold, may I go in the lounge?
  - How often can Gold members visit the lounge?
  answer: Gold members have unlimited lounge access.
- key: exp
  questions:
  - When do my points expire?
  - Points validity
  - How long do loyalty points last?
  - Do points run out?
  - Is there a use-by date on points?
  answer: Points expire 24 months after they are earned.
- key: join
  questions:
  - How do I join the loyalty programme?
  - Frequent flyer sign-up
  - I want to become a member
  - Where do I register to collect points?
  - Enrol in Lark Club
  answer: Register for free on the Lark Club page.
- key: miss
  questions:
  - How do I claim missing points?
  - My flight wasn't credited
  - Points didn't show up
  - Can I add points from a past flight?
  answer: Enter the ticket number under Claim points within six months of flying.
- key: conv
  questions:
  - How do I convert hotel points to Lark points?
  - Move hotel rewards into Lark Club
  - Transfer points from a hotel scheme to Lark
  - Can I turn my hotel points into Lark points?
  answer: Yes, request it on the hotel partner's site and give your Lark Club number.
- key: up
  questions:
  - How do I upgrade from Economy to Business?
  - Move up to Business class
  - Can I swap my Economy seat for Business?
  - Getting a Business upgrade
  answer: Choose Upgrade in Manage booking and pay the price shown.
- key: leg
  questions:
  - How much is an extra legroom seat?
  - Extra legroom price
  - What do seats with more leg space cost?
  - Fee for a roomier seat
  answer: Extra legroom seats cost $28 a flight.
- key: cat
  questions:
  - Can I bring my cat in the cabin?
  - Cats on board
  - May my cat fly with me at my seat?
  - Do you allow cats in the passenger cabin?
  answer: Yes, a cat can travel in the cabin in a soft carrier.
- key: dog
  questions:
  - How much does it cost to fly a dog in the hold?
  - Dog hold fee
  - What's the charge for a dog travelling in the hold?
  - Price for my dog to go below deck
  answer: A dog in the hold costs $140 each way.
- key: inf
  questions:
  - What is the fare for an infant under 2?
  - Lap baby price
  - How much do I pay for a baby on my lap?
  - Do lap infants fly free?
  answer: Lap infants under 2 pay 10% of the adult fare.
- key: um
  questions:
  - What is the minimum age for a child to fly alone?
  - Unaccompanied minor age
  - How old must my kid be to travel without an adult?
  - Youngest age for solo travel
  answer: Children can fly alone from age six.
- key: preg
  questions:
  - Until what week of pregnancy can I fly?
  - Flying while pregnant limit
  - How far along can I be and still travel?
  - Pregnancy cut-off for flights
  answer: You can fly until the end of week 36 of a single pregnancy.
- key: wheel
  questions:
  - How do I request a wheelchair?
  - Book wheelchair assistance
  - I need a wheelchair at the airport
  - Who arranges wheelchair help?
  - Can someone wheel me to the plane?
  answer: Add it under Special assistance at least 48 hours before departure.
- key: veg
  questions:
  - How do I order a vegan meal?
  - Vegan food request
  - Can I get a plant-based meal on board?
  - Where do I pick the vegan option?
  answer: Select Vegan under Meals in Manage booking.
- key: wifi
  questions:
  - How much is Wi-Fi on board?
  - Inflight internet price
  - Do I pay for Wi-Fi on the plane?
  - What does it cost to get online during the flight?
  answer: Wi-Fi costs $9 a flight.
- key: d3
  questions:
  - What compensation do I get for a 3-hour delay?
  - Payout for a flight 3 hours late
  - We were delayed 3 hours, what am I owed?
  - 3 hour delay compensation
  answer: A 3-hour delay earns a $150 voucher.
- key: d6
  questions:
  - What am I entitled to after a 6-hour delay?
  - Flight was 6 hours late, how much do I get?
  - Compensation when held up 6 hours
  - 6 hour delay payout
  answer: A 6-hour delay earns a $350 voucher.
- key: sms
  questions:
  - How do I subscribe to flight status texts?
  - Turn on SMS flight updates
  - Can you text me about my flight?
  - I want flight alerts by text message
  answer: Add your mobile number under Notifications in Manage booking.
- key: ins
  questions:
  - How do I add travel insurance to my booking?
  - Buy trip cover
  - Can I get insurance after booking?
  - Where do I purchase travel insurance?
  answer: Yes, choose Extras, then Insurance, in Manage booking.
- key: pay
  questions:
  - Which payment methods do you accept?
  - Ways to pay
  - What can I pay with?
  - How can I pay for my ticket?
  answer: We accept major credit cards, debit cards and bank transfer.
- key: rec
  questions:
  - How do I get a receipt for my booking?
  - Download invoice
  - I need proof of payment
  - Where is my ticket receipt?
  answer: Download it under Documents in Manage booking.
- key: f1
  questions:
  - What time does flight LK204 depart?
  - LK204 departure time
  - When does LK204 leave?
  - Scheduled take-off for LK204
  answer: LK204 departs at 07:15.
- key: f2
  questions:
  - When is flight LK318 due to take off?
  - LK318 leaving time
  - At what hour does LK318 go?
  - Timetabled departure of LK318
  answer: LK318 departs at 18:40.
