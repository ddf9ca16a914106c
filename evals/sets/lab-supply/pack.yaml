format: 1
agent:
  slug: lab-supply
  name: Quillon Instruments
  mode: verified_only
qa:
- key: s2
  questions:
  - What is the maximum speed of the CF-220 centrifuge?
  - How fast does the CF-220 spin?
  answer: The CF-220 reaches 6,000 rpm.
- key: s4
  questions:
  - What is the top speed of the CF-420 centrifuge?
  - CF-420 max rpm
  answer: The CF-420 reaches 15,000 rpm.
- key: t4
  questions:
  - What is the lowest temperature of the CF-420R?
  answer: The CF-420R cools to -10 °C.
- key: r15
  questions:
  - How many 15 mL tubes fit in the CF-220?
  answer: It holds twelve 15 mL tubes.
- key: r50
  questions:
  - How many 50 mL tubes fit in the CF-220?
  - CF-220 capacity for 50 mL tubes
  answer: It holds four 50 mL tubes.
- key: w2
  questions:
  - How much does the CF-220 weigh?
  answer: The CF-220 weighs 14 kg.
- key: w4
  questions:
  - What is the weight of the CF-420?
  answer: The CF-420 weighs 27 kg.
- key: lid
  questions:
  - How do I open the CF-220 lid during a power cut?
  answer: Wait for the rotor to stop, then pull the release cord under the front edge.
- key: c1
  questions:
  - What is the capacity of the AB-104 balance?
  - What is the maximum load on the AB-104?
  answer: The AB-104 takes up to 120 g.
- key: c3
  questions:
  - How much can the AB-304 balance weigh at most?
  answer: The AB-304 takes up to 320 g.
- key: read
  questions:
  - What is the readability of the AB-104?
  answer: It reads to 0.1 mg.
- key: warm
  questions:
  - How long does the AB-104 need to warm up?
  answer: Allow 45 minutes after switching on.
- key: lock
  questions:
  - How do I lock the keypad on the AB-304?
  answer: Hold Menu for five seconds.
- key: unlock
  questions:
  - How do I unlock the keypad on the AB-304?
  answer: Press Tare and Print together and enter the supervisor code.
- key: gmg
  questions:
  - How do I switch the AB-104 from grams to milligrams?
  answer: Choose Setup, Units, mg.
- key: pc
  questions:
  - How do I send data from the AB-304 to a PC?
  answer: Connect the USB cable and press Print.
- key: i5
  questions:
  - What is the temperature range of the IN-50 incubator?
  answer: The IN-50 runs from 20 to 70 °C.
- key: i9
  questions:
  - What temperatures can the IN-90 incubator hold?
  - IN-90 temperature range
  answer: The IN-90 runs from 4 to 80 °C.
- key: vol
  questions:
  - What is the chamber volume of the IN-90?
  answer: The chamber holds 92 litres.
- key: clean
  questions:
  - How do I clean the IN-50 chamber?
  - What should I wipe the inside of the IN-50 with?
  answer: Wipe it with 70% ethanol and let it air dry.
- key: a121
  questions:
  - How long is the ST-30 autoclave cycle at 121 °C?
  answer: The 121 °C cycle takes 38 minutes.
- key: a134
  questions:
  - How long is the ST-30 autoclave cycle at 134 °C?
  - ST-30 run time at 134 °C
  answer: The 134 °C cycle takes 22 minutes.
- key: water
  questions:
  - What water should I use in the ST-30?
  answer: Fill it with distilled water.
- key: gasket
  questions:
  - How often should the ST-30 door gasket be replaced?
  answer: Replace it every 500 cycles.
- key: en
  questions:
  - Does the ST-30 comply with EN 13060?
  answer: Yes, the ST-30 conforms to EN 13060.
- key: iso
  questions:
  - Are PX pipettes calibrated to ISO 8655?
  - Do PX pipettes meet ISO 8655?
  answer: Yes, every PX pipette is calibrated to ISO 8655.
- key: acc
  questions:
  - Is your calibration lab accredited to ISO 17025?
  answer: Yes, it holds ISO 17025 accreditation.
- key: p2
  questions:
  - What is the volume range of the PX-200 pipette?
  answer: The PX-200 covers 20 to 200 µL.
- key: p1
  questions:
  - What volumes can the PX-1000 pipette dispense?
  answer: The PX-1000 covers 100 to 1,000 µL.
- key: tips
  questions:
  - Which tips fit the PX-200?
  - What tips do I order for the PX-200?
  answer: Use QT-2 yellow tips.
- key: pcal
  questions:
  - How often should pipettes be calibrated?
  answer: Calibrate pipettes every six months.
- key: bcal
  questions:
  - How often should balances be calibrated?
  - Recommended calibration interval for balances
  answer: Calibrate balances once a year.
- key: store
  questions:
  - How should I store the PH-7 electrode?
  answer: Keep it capped in 3 M potassium chloride.
- key: ip
  questions:
  - What is the IP rating of the PH-7 meter?
  - Is the PH-7 waterproof?
  answer: The PH-7 is rated IP67 and survives brief immersion.
- key: bat
  questions:
  - What is the battery life of the PH-7?
  answer: About 200 hours of use.
- key: wave
  questions:
  - What is the wavelength range of the SP-600 spectrophotometer?
  answer: The SP-600 covers 190 to 1,100 nm.
- key: lamp
  questions:
  - How long does the SP-600 deuterium lamp last?
  answer: About 2,000 hours.
- key: fw
  questions:
  - How do I update the SP-600 firmware?
  answer: Put the update file on a USB stick and choose System, Update.
- key: log
  questions:
  - How do I enable audit logging on the SP-600?
  answer: Ask support for an activation key and enter it under Licences.
- key: e3
  questions:
  - What does error E03 mean on a centrifuge?
  - Centrifuge shows E03
  answer: E03 means the rotor is out of balance.
- key: e8
  questions:
  - What does error E08 mean on a centrifuge?
  answer: E08 means the lid is not latched.
- key: wc
  questions:
  - What is the warranty on centrifuges?
  - How long are centrifuges guaranteed?
  answer: Centrifuges carry a three-year warranty.
- key: wb
  questions:
  - What is the warranty period for balances?
  answer: Balances carry a five-year warranty.
- key: cov
  questions:
  - What does the warranty cover?
  answer: It covers parts and labour for manufacturing faults.
- key: x12
  questions:
  - How much is the 12-month service plan?
  answer: The 12-month plan costs $390.
- key: x24
  questions:
  - How much is the 24-month service plan?
  - Price of 24 months of service cover
  answer: The 24-month plan costs $690.
- key: de
  questions:
  - How long does shipping to Germany take?
  answer: Delivery to Germany takes four working days.
- key: jp
  questions:
  - What is the delivery time to Japan?
  - When would an order reach Japan?
  answer: Delivery to Japan takes nine working days.
- key: ret
  questions:
  - Can I return an unopened instrument?
  answer: Yes, unopened instruments can be returned within 30 days.
- key: rep
  questions:
  - How do I send an instrument in for repair?
  - How do I get an RMA number?
  answer: Request an RMA number in the support portal and ship the unit with the label we email you.
- key: uni
  questions:
  - What discount do universities get?
  answer: Universities get 12% off list price.
- key: dist
  questions:
  - What is the distributor discount?
  answer: Distributors get 28% off list price.
- key: free
  questions:
  - Is shipping free on orders over $500?
  answer: Yes, orders over $500 ship free.
- key: cert
  questions:
  - Where can I download a calibration certificate?
  answer: Enter the serial number under Certificates in the support portal.
- key: volt
  questions:
  - Can the IN-50 run on 230 V?
  answer: Yes, the IN-50 runs on 230 V.
