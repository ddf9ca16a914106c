format: 1
agent:
  slug: coatings
  name: Varnholt Coatings technical sales
  mode: verified_only
qa:
- key: dry210
  questions:
  - How long does EP-210 primer take to dry at 20°C?
  - EP-210 drying time at 20°C
  answer: At 20°C, EP-210 is touch dry in 2 hours and hard dry in 8.
- key: dry210c
  questions:
  - How long does EP-210 primer take to dry at 5°C?
  answer: At 5°C, EP-210 is touch dry in 7 hours and hard dry in 26.
- key: dry450
  questions:
  - What is the drying time of PU-450 topcoat at 20°C?
  - When is PU-450 dry at 20°C?
  answer: At 20°C, PU-450 is touch dry in 90 minutes and hard dry in 12 hours.
- key: cov210
  questions:
  - What coverage does EP-210 give?
  - How many square metres per litre do I get from EP-210?
  answer: EP-210 covers about 7 square metres per litre.
- key: cov240
  questions:
  - What is the spreading rate of EP-240?
  - How far does a litre of EP-240 go?
  answer: EP-240 covers about 4.5 square metres per litre.
- key: cov450
  questions:
  - What coverage does PU-450 give?
  answer: PU-450 covers about 11 square metres per litre.
- key: mix210
  questions:
  - What is the mixing ratio for EP-210 by volume?
  - How much hardener goes into EP-210 by volume?
  answer: Mix four parts EP-210 base with one part hardener by volume.
- key: mix450
  questions:
  - What is the mixing ratio for PU-450 by volume?
  answer: Mix six parts PU-450 base with one part hardener by volume.
- key: pot210
  questions:
  - What is the pot life of EP-210?
  - How long does EP-210 stay usable once mixed?
  answer: Mixed EP-210 remains workable for 4 hours.
- key: pot72
  questions:
  - What is the pot life of AD-72 adhesive?
  answer: Mixed AD-72 remains workable for 25 minutes.
- key: min240
  questions:
  - What is the minimum recoat interval for EP-240?
  - How soon can I overcoat EP-240?
  answer: Wait at least 10 hours before overcoating EP-240.
- key: max240
  questions:
  - What is the maximum recoat interval for EP-240?
  - How long can EP-240 be left before it is too late to overcoat?
  answer: Overcoat EP-240 within 14 days.
- key: thin450
  questions:
  - Which thinner should I use with PU-450?
  - What do I dilute PU-450 with?
  answer: Thin PU-450 with our T-12 thinner.
- key: thin88
  questions:
  - Which thinner should I use with ZR-88?
  answer: Thin ZR-88 with our T-30 thinner.
- key: shelf30
  questions:
  - What is the shelf life of unopened MS-30 sealant?
  - How long does MS-30 keep unopened?
  answer: Unopened MS-30 keeps for 15 months from manufacture.
- key: shelf72
  questions:
  - What is the shelf life of unopened AD-72?
  answer: Unopened AD-72 keeps for 24 months from manufacture.
- key: pack600
  questions:
  - What pack sizes does FL-600 floor coating come in?
  - Which tin sizes are there for FL-600?
  answer: FL-600 comes in 5 litre and 20 litre tins.
- key: pack30
  questions:
  - What pack sizes does MS-30 come in?
  answer: MS-30 comes in 290 ml cartridges and 600 ml foil sausages.
- key: p5uk
  questions:
  - How much is 5 litres of FL-600 in the UK?
  - UK price of the 5 litre FL-600 tin
  answer: The 5 litre tin of FL-600 costs £84 in the UK.
- key: p20uk
  questions:
  - How much is 20 litres of FL-600 in the UK?
  - What does the 20 litre FL-600 tin cost UK customers?
  answer: The 20 litre tin of FL-600 costs £295 in the UK.
- key: p20de
  questions:
  - How much is 20 litres of FL-600 in Germany?
  - German list price for FL-600, 20 litres
  answer: The 20 litre tin of FL-600 costs €352 in Germany.
- key: foot
  questions:
  - When can people walk on FL-600?
  - How long before FL-600 takes foot traffic?
  answer: FL-600 takes foot traffic after 18 hours.
- key: fork
  questions:
  - When can forklifts drive on FL-600?
  answer: Keep forklifts off FL-600 for 5 days.
- key: iso
  questions:
  - Is ZR-88 certified to ISO 12944?
  - Does ZR-88 meet ISO 12944?
  answer: Yes, ZR-88 holds an independent ISO 12944 certificate.
- key: en
  questions:
  - Does MS-30 comply with EN 15651?
  answer: Yes, MS-30 is tested and classified to EN 15651.
- key: voc
  questions:
  - What is the VOC content of PU-450?
  - How much volatile organic compound is in PU-450?
  answer: PU-450 contains 340 g of VOC per litre.
- key: heat
  questions:
  - What is the maximum service temperature of HT-900?
  - How much heat can HT-900 withstand?
  answer: Cured HT-900 withstands up to 600°C.
- key: steel
  questions:
  - How should I prepare steel before applying EP-210?
  - Surface preparation of steel for EP-210
  answer: Degrease the steel and blast it to Sa 2.5 before applying EP-210.
- key: conc
  questions:
  - How should I prepare concrete before applying FL-600?
  answer: Diamond grind the concrete and vacuum off all dust before applying FL-600.
- key: over
  questions:
  - Can I apply PU-450 over EP-210?
  - Does PU-450 go on top of EP-210?
  answer: Yes, PU-450 can be applied directly over EP-210.
- key: bond
  questions:
  - Does AD-72 bond aluminium?
  - Can I glue aluminium with AD-72?
  answer: Yes, AD-72 bonds aluminium well once it is abraded and degreased.
- key: shear
  questions:
  - What is the shear strength of AD-72?
  answer: AD-72 reaches a lap shear strength of 22 MPa.
- key: col
  questions:
  - Which colours is MS-30 available in?
  - MS-30 colour range
  answer: MS-30 is made in white, grey and black.
- key: tip
  questions:
  - What airless spray tip size is recommended for EP-240?
  answer: Spray EP-240 with a 0.021 inch airless tip.
- key: dft
  questions:
  - What dry film thickness is recommended for ZR-88?
  - How thick should the dry coat of ZR-88 be?
  answer: Aim for 60 microns of dry film with ZR-88.
- key: joint
  questions:
  - What is the widest joint MS-30 can seal?
  - Maximum joint width for MS-30
  answer: MS-30 seals joints up to 35 mm wide.
- key: sds
  questions:
  - Where can I download safety data sheets?
  - How do I get an SDS?
  answer: Safety data sheets are under Documents, Safety on our website.
- key: tds
  questions:
  - Where can I download technical data sheets?
  answer: Technical data sheets are under Documents, Technical on our website.
- key: shipie
  questions:
  - How long does delivery to Ireland take?
  - When would an order reach Ireland?
  answer: Delivery to Ireland takes 4 working days.
- key: shipno
  questions:
  - How long does delivery to Norway take?
  - Transit time for shipments to Norway
  answer: Delivery to Norway takes 8 working days.
- key: costie
  questions:
  - What does shipping to Ireland cost?
  answer: Shipping to Ireland costs €45 per consignment.
- key: free
  questions:
  - What order value qualifies for free UK delivery?
  - How much must I spend to get free delivery in the UK?
  answer: UK delivery is free from £500.
- key: cut
  questions:
  - What is the cut-off time for same-day dispatch?
  answer: Order by 1 pm for same-day dispatch.
- key: collect
  questions:
  - Can I collect my order from the Leeds warehouse?
  answer: Yes, bring your order number to gate B of the Leeds warehouse.
- key: track
  questions:
  - How do I track my shipment?
  - Where is my order?
  answer: Follow the tracking link in your dispatch email.
- key: ret
  questions:
  - Can I return unopened tins?
  - Do you take back tins that are still sealed?
  answer: Unopened tins can be returned within 30 days.
- key: dam
  questions:
  - What should I do if my delivery arrives damaged?
  - How do I report goods damaged in transit?
  answer: Photograph the damage and send the pictures to our claims desk within 48
    hours.
- key: refund
  questions:
  - How long does a refund take?
  answer: Refunds are paid within 10 working days of approval.
- key: acct
  questions:
  - How do I open a trade account?
  - How can my company become a trade customer?
  answer: Complete the trade application form and supply two references.
- key: terms
  questions:
  - What are the payment terms for trade accounts?
  - When are trade invoices due?
  answer: Trade invoices are due 45 days after the invoice date.
- key: d50
  questions:
  - What discount do I get on an order of 50 tins?
  answer: An order of exactly 50 tins earns 6% off.
- key: d200
  questions:
  - What discount do I get on an order of 200 tins?
  - Price break for 200 tins
  answer: An order of exactly 200 tins earns 13% off.
- key: moq
  questions:
  - What is the minimum order for a custom colour?
  - Smallest quantity you will tint to a bespoke shade
  answer: Custom colours start at 40 litres.
- key: lead
  questions:
  - What is the lead time for a custom colour?
  answer: Custom colours take 7 working days to make.
- key: sample
  questions:
  - Can I get a free sample of AD-72?
  answer: Yes, ask your representative for a free AD-72 trial kit.
- key: cancel
  questions:
  - How do I cancel an order before dispatch?
  answer: Ring the sales desk with your order number and we will cancel it before
    it leaves.
- key: war
  questions:
  - How long is the warranty on RC-15 roof coating?
  - How many years is RC-15 guaranteed for?
  answer: RC-15 carries a 12-year warranty.
- key: card
  questions:
  - Can I pay by Visa?
  answer: Yes, we accept Visa.
- key: switch
  questions:
  - Can I switch my account from euros to pounds?
  answer: Yes, a euro account can be moved to pounds on written request.
- key: drum
  questions:
  - What is the deposit on a 200 litre drum?
  answer: The deposit on a 200 litre drum is £30.
