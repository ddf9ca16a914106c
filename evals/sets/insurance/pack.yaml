format: 1
agent:
  slug: insurance
  name: Fernhollow Insurance help
  mode: verified_only
qa:
- key: xh
  questions:
  - What is the excess on home insurance?
  - Home policy excess
  - How much do I pay towards a home claim?
  answer: The standard home excess is £200.
- key: xc
  questions:
  - How much is the car insurance excess?
  answer: The standard car excess is £350.
- key: xt
  questions:
  - What excess applies to travel claims?
  - Travel excess amount
  answer: The standard travel excess is £75.
- key: xw
  questions:
  - What is the excess for a windscreen replacement?
  answer: You pay £115 for a replacement windscreen.
- key: xr
  questions:
  - How much do I pay for a windscreen repair?
  answer: A windscreen repair costs you £20.
- key: ch
  questions:
  - How do I make a home insurance claim?
  - Start a home claim
  - I need to claim on my house policy
  - Where do I report a home claim?
  answer: Sign in and choose Home > New claim.
- key: cc
  questions:
  - How do I claim on my car insurance?
  - Report a motor claim
  answer: Call the motor claims team on 0808 157 0142.
- key: ct
  questions:
  - What is the process for making a travel claim?
  answer: Complete the online travel form and attach your receipts.
- key: tr
  questions:
  - How can I track my claim?
  - Check claim progress
  answer: Open My claims in your account to see its stage.
- key: pay
  questions:
  - How long does it take to be paid once a claim is approved?
  answer: We pay within five working days of approval.
- key: fl
  questions:
  - Does home insurance cover flood damage?
  - Is my house covered for flooding?
  answer: Yes, flood damage to your home is covered.
- key: bp
  questions:
  - Am I covered for burst pipes at home?
  answer: Yes, damage from burst pipes is covered.
- key: fe
  questions:
  - Are fences covered for storm damage?
  answer: No, storm damage to fences is excluded.
- key: ro
  questions:
  - Will you pay for storm damage to my roof?
  answer: Yes, storm damage to the roof is covered.
- key: jw
  questions:
  - What is the cover limit for jewellery at home?
  - Maximum payout for jewellery
  answer: Jewellery is covered up to £5,000.
- key: bk
  questions:
  - How much are bicycles insured for on the home policy?
  answer: Bicycles are covered up to £750 each.
- key: e30
  questions:
  - Is my home covered if it is empty for 30 days?
  answer: Yes, an absence of 30 days does not change your cover.
- key: e90
  questions:
  - Am I still insured if I leave my house unoccupied for 90 days?
  answer: For a 90-day absence you must buy the unoccupied home extension.
- key: ad
  questions:
  - How do I add a driver to my car policy?
  - Put another person on my car insurance
  answer: Choose Drivers > Add and enter their licence details.
- key: rd
  questions:
  - How do I remove a driver from my car policy?
  answer: Choose Drivers, select their name and press Remove.
- key: df
  questions:
  - Can I drive my car in France?
  - Does my car cover apply in France?
  answer: Yes, your car is fully covered in France.
- key: dm
  questions:
  - Is my car insured in Morocco?
  answer: No, your car is not covered in Morocco.
- key: cy
  questions:
  - Do I get a courtesy car while mine is being repaired?
  answer: Yes, you get a small hatchback during repairs.
- key: oc
  questions:
  - Can I drive my friend's car on my policy?
  answer: Yes, with third-party cover only.
- key: n3
  questions:
  - What discount do I get for 3 years with no claims?
  answer: Three claim-free years earn 35% off.
- key: n5
  questions:
  - How big is the no-claims discount after 5 years?
  answer: Five claim-free years earn 55% off.
- key: ky
  questions:
  - Are lost car keys covered?
  answer: Yes, lost car keys are covered up to £500.
- key: mf
  questions:
  - Am I covered if I put petrol in a diesel car?
  answer: Yes, we pay to drain the petrol and flush the diesel system.
- key: up
  questions:
  - How do I change from third-party to comprehensive cover?
  answer: Choose Upgrade to comprehensive in your account and pay the difference.
- key: ms
  questions:
  - What is the medical expenses limit on Silver travel cover?
  answer: Silver covers medical expenses up to £2 million.
- key: mg
  questions:
  - How much medical cover does Gold travel include?
  - Gold travel medical limit
  answer: Gold covers medical expenses up to £10 million.
- key: bs
  questions:
  - What is the baggage limit on Silver?
  answer: Silver covers baggage up to £1,000.
- key: bg
  questions:
  - How much luggage cover do I get with Gold?
  answer: Gold covers baggage up to £2,500.
- key: sk
  questions:
  - Does travel insurance cover skiing?
  - Am I insured on a ski holiday?
  answer: Skiing is covered only with the winter sports add-on.
- key: sc
  questions:
  - Can I scuba dive to 18 metres on my travel policy?
  answer: Yes, a dive to 18 metres is covered.
- key: d12
  questions:
  - What do I get if my flight is delayed 12 hours?
  answer: A 12-hour flight delay pays £40.
- key: d24
  questions:
  - How much do you pay for a 24-hour flight delay?
  answer: A 24-hour flight delay pays £100.
- key: age
  questions:
  - What is the maximum age for travel insurance?
  - Upper age limit for travel cover
  answer: We insure travellers up to age 79.
- key: pp
  questions:
  - Am I covered if I lose my passport abroad?
  answer: Yes, we pay up to £300 for emergency travel documents.
- key: em
  questions:
  - What number do I call in a medical emergency abroad?
  answer: Call +44 20 7946 0321.
- key: can
  questions:
  - How do I cancel my policy?
  - I want to end my insurance
  - Cancel my cover
  answer: Choose Manage policy > Cancel in your account.
- key: fee
  questions:
  - What is the cancellation fee?
  answer: The fee for cancelling a policy is £45.
- key: co
  questions:
  - How long is the cooling-off period?
  answer: The cooling-off period is 14 days.
- key: ron
  questions:
  - How do I turn on automatic renewal?
  answer: Tick Renew for me under Payments.
- key: rof
  questions:
  - How do I turn off automatic renewal?
  - Stop my policy auto-renewing
  answer: Choose Opt out on the Renewal page and confirm by email.
- key: mo
  questions:
  - Can I pay monthly?
  - Do you offer instalments?
  answer: Yes, you can pay in 12 monthly instalments.
- key: dd
  questions:
  - How do I change my direct debit date?
  answer: Pick a new day under Payments > Collection date.
- key: adr
  questions:
  - How do I update my address?
  answer: Edit it under My details.
- key: doc
  questions:
  - Where can I find my policy documents?
  - Download policy paperwork
  answer: They are in the Documents tab of your account.
- key: cmp
  questions:
  - How do I make a complaint?
  answer: Write to our customer relations team using the Complaints form.
- key: f1
  questions:
  - What is form CL-10 for?
  answer: CL-10 lists the items stolen in a burglary.
- key: f2
  questions:
  - When do I need form MD-4?
  answer: You need MD-4 to declare a medical condition.
- key: en
  questions:
  - What does endorsement H07 mean?
  answer: H07 requires approved locks on all outside doors.
- key: mu
  questions:
  - Is there a discount for insuring two cars?
  answer: Yes, insuring two cars earns 10% off.
- key: leg
  questions:
  - How much does legal expenses cover cost per year?
  answer: Legal expenses cover is £28 a year.
