format: 1
agent:
  slug: bank
  name: Harrowmere Bank
  mode: verified_only
qa:
- key: fee-ev
  questions:
  - What is the monthly fee on the Everyday account?
  - How much does Everyday cost each month?
  answer: The Everyday account costs $4 a month.
- key: fee-pr
  questions:
  - What is the monthly fee on the Premier account?
  - Premier account keeping charge
  answer: The Premier account costs $18 a month.
- key: fee-biz
  questions:
  - What do you charge per month for a Business account?
  answer: The Business account costs $12 a month.
- key: od-ev
  questions:
  - What is the overdraft limit on the Everyday account?
  answer: Everyday overdrafts go up to $750.
- key: od-pr
  questions:
  - How far can a Premier account be overdrawn?
  - Maximum Premier overdraft
  answer: Premier overdrafts go up to $5,000.
- key: sav
  questions:
  - What interest does the Nest Saver pay?
  - Nest Saver rate
  answer: Nest Saver pays 3.1% a year.
- key: jun
  questions:
  - What is the interest rate on the Junior Saver?
  answer: Junior Saver pays 4.2% a year.
- key: td6
  questions:
  - What is the rate on a 6-month term deposit?
  answer: The 6-month deposit pays 3.6% a year.
- key: td12
  questions:
  - What is the rate on a 12-month term deposit?
  - What do I earn if I fix my savings for 12 months?
  answer: The 12-month deposit pays 4.0% a year.
- key: td24
  questions:
  - How much interest does a 24-month term deposit earn?
  answer: The 24-month deposit pays 4.3% a year.
- key: tdmin
  questions:
  - What is the minimum amount for a term deposit?
  answer: You need at least $2,000.
- key: tdbreak
  questions:
  - What is the penalty for breaking a term deposit early?
  - Can I withdraw a term deposit before maturity?
  answer: You can withdraw early, but you forfeit 60 days of interest.
- key: af-g
  questions:
  - What is the annual fee on the Gold credit card?
  answer: The Gold card costs $85 a year.
- key: af-p
  questions:
  - How much is the Platinum credit card per year?
  - Platinum card annual fee
  answer: The Platinum card costs $210 a year.
- key: apr-g
  questions:
  - What is the purchase interest rate on the Gold credit card?
  answer: Gold purchases are charged 19.9% APR.
- key: apr-p
  questions:
  - What APR applies to purchases on the Platinum credit card?
  answer: Platinum purchases are charged 16.4% APR.
- key: late
  questions:
  - What is the late payment fee on a credit card?
  answer: A late card payment costs $22.
- key: atm-w
  questions:
  - What is the daily ATM withdrawal limit?
  - How much cash can I take out of an ATM in a day?
  answer: You can withdraw $800 a day at ATMs.
- key: atm-d
  questions:
  - What is the daily ATM deposit limit?
  answer: ATMs accept up to $4,000 a day.
- key: tap
  questions:
  - What is the contactless payment limit?
  answer: Contactless payments are capped at $150 each.
- key: lost
  questions:
  - How do I report a lost debit card?
  - My debit card is missing, what do I do?
  answer: Call the card line on 555-0142 and choose option 1.
- key: freeze
  questions:
  - How do I freeze my debit card?
  answer: In the app choose Cards, then Freeze.
- key: unfreeze
  questions:
  - How do I unfreeze my debit card?
  answer: Open Security in the app, tap Restore card and enter the texted code.
- key: pin
  questions:
  - How do I change my card PIN?
  - Where can I set a new PIN?
  answer: Insert the card at one of our ATMs and choose PIN services.
- key: pw
  questions:
  - How do I reset my online banking password?
  answer: Select Forgot password on the sign-in page and follow the emailed link.
- key: newcard
  questions:
  - How long does a replacement debit card take to arrive?
  answer: It arrives within five working days.
- key: cardfee
  questions:
  - How much does a replacement debit card cost?
  answer: A replacement debit card costs $7.
- key: wire-out
  questions:
  - What is the fee to send an international transfer?
  - How much does it cost to wire money abroad?
  answer: Sending costs $25 per transfer.
- key: wire-in
  questions:
  - What is the fee to receive an international transfer?
  answer: Receiving costs $9 per transfer.
- key: ca
  questions:
  - How long does a transfer to Canada take?
  answer: Transfers to Canada take two working days.
- key: india
  questions:
  - How long does a transfer to India take?
  - When will money sent to India arrive?
  answer: Transfers to India take four working days.
- key: cut
  questions:
  - What is the cut-off time for domestic transfers?
  answer: The domestic cut-off is 4:30 pm.
- key: swift
  questions:
  - What is the bank's SWIFT code?
  - What is your BIC?
  answer: Our SWIFT/BIC is HRWMUS42.
- key: up
  questions:
  - How do I switch from Everyday to Premier?
  answer: Choose Upgrade under Account settings in the app.
- key: loanmax
  questions:
  - What is the most I can borrow with a personal loan?
  - Personal loan maximum
  answer: Personal loans go up to $40,000.
- key: loanrate
  questions:
  - What is the interest rate on a personal loan?
  answer: Personal loans are 9.8% APR.
- key: carrate
  questions:
  - What is the interest rate on a car loan?
  - How much interest do you charge on vehicle finance?
  answer: Car loans are 6.9% APR.
- key: carterm
  questions:
  - What is the longest term for a car loan?
  answer: Car loans run for up to seven years.
- key: early
  questions:
  - Is there a fee for repaying a personal loan early?
  answer: No, early repayment of a personal loan is free.
- key: m3
  questions:
  - What is the 3-year fixed mortgage rate?
  answer: The 3-year fix is 5.4%.
- key: m5
  questions:
  - What is the 5-year fixed mortgage rate?
  - What would I pay on a home loan fixed for 5 years?
  answer: The 5-year fix is 5.1%.
- key: down
  questions:
  - What deposit does a first-time buyer need for a mortgage?
  answer: First-time buyers need 8% of the purchase price.
- key: f12
  questions:
  - What is form KY-12 for?
  answer: KY-12 records a change of legal name.
- key: f21
  questions:
  - What is form KY-21 for?
  - When do we use KY-21?
  answer: KY-21 registers a power of attorney.
- key: e41
  questions:
  - What does decline code D41 mean?
  answer: D41 means the card has expired.
- key: e47
  questions:
  - What does decline code D47 mean?
  - The terminal shows D47, why?
  answer: D47 means the available balance is too low.
- key: open
  questions:
  - What documents do I need to open a personal account?
  - What ID is required for a new personal account?
  answer: Bring photo ID and a recent proof of address.
- key: openbiz
  questions:
  - What documents do I need to open a business account?
  answer: Bring the registration certificate and photo ID for every director.
- key: close
  questions:
  - How do I close my account?
  answer: Bring the balance to zero and sign a closure request at a branch.
- key: h-elm
  questions:
  - What are the Saturday hours at the Elmwick branch?
  answer: Elmwick opens from 9 am to 1 pm on Saturdays.
- key: h-tor
  questions:
  - When is the Torbeck branch open on Saturdays?
  answer: Torbeck opens from 10 am to 3 pm on Saturdays.
- key: appr
  questions:
  - Who approves cash withdrawals over $10,000?
  - Who signs off a counter withdrawal above $10,000?
  answer: The duty manager approves them.
- key: chq
  questions:
  - How long does a cheque take to clear?
  answer: Cheques clear in three working days.
- key: dispute
  questions:
  - How long do I have to dispute a card transaction?
  answer: You have 90 days from the transaction date.
- key: alerts
  questions:
  - How do I turn on balance alerts?
  answer: Text START to 55501 from your registered mobile.
