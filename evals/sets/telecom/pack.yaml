format: 1
agent:
  slug: telecom
  name: Zentel Prepaid
  mode: verified_only
qa:
- key: recharge
  questions:
  - Recharge
  - Top up
  - I want to recharge
  - How do I recharge?
  - Recharge my number
  - Recharge my phone
  - How to top up
  - Add credit
  - Add money to my SIM
  - Online recharge
  - Can I recharge online?
  - Recharge by card
  - Recharge with a voucher
  - How to use a scratch card
  - Buy airtime
  - I need airtime
  - Load my phone
  - Reload
  - Where can I recharge?
  - Recharge options
  - Ways to top up
  - Recharge link
  - Quick recharge
  - Help me recharge
  - Top up my account
  - Top up from the app
  - Can I top up by wallet?
  - Recharge for a friend
  - Recharge another number
  - Add balance
  - I want to add talktime
  - Refill my account
  - Recharge now
  - Steps to recharge
  - Where do I enter the voucher PIN?
  - Prepaid recharge
  - Make a recharge
  - Can I pay by debit card?
  - Recharge payment methods
  - I need to buy credit
  - Renew my pack
  - Recharge from the website
  - Top up for family
  - Put money on my line
  - Mobile top up
  answer: Recharge under Top Up in the Zentel app by card, wallet or voucher.
- key: network
  questions:
  - No signal
  - No network
  - Network problem
  - Network issue
  - Poor coverage
  - Weak signal
  - My calls keep dropping
  - Call drop
  - I cannot make calls
  - I cannot receive calls
  - Calls are not connecting
  - Emergency calls only
  - My phone shows no service
  - Network is down
  - Is there an outage?
  - Signal problem at home
  - No signal indoors
  - Bad network in my area
  - Voice is breaking
  - Poor call quality
  - I cannot hear the caller
  - Outgoing calls not working
  - Incoming calls not working
  - Call failed
  - My number is not reachable
  - Network keeps disappearing
  - Only one bar
  - Report a network fault
  - Fix my network
  - Why is there no signal?
  - Signal keeps dropping
  - Not registered on network
  - Network busy error
  - Calls get cut
  - Unable to call
  - Tower problem
  - No coverage at work
  - Network not available
  - Echo on calls
  - Noise during calls
  - Reception is bad
  - Phone is searching for network
  - Service outage
  - Calling problem
  - Help with signal
  answer: Restart your phone and, if calls or signal still fail, report your location
    under Network Help.
- key: internet
  questions:
  - Internet not working
  - Slow internet
  - Data not working
  - Mobile data problem
  - My internet is slow
  - No internet
  - I cannot browse
  - Pages do not load
  - 4G not working
  - 5G not working
  - Low speed
  - Data speed issue
  - Why is my data slow?
  - Internet keeps disconnecting
  - Videos keep buffering
  - Downloads are slow
  - Data is on but nothing works
  - Cannot connect to the internet
  - Fix my internet
  - Internet issue
  - Net problem
  - Apps do not open on data
  - I have data but cannot use it
  - Stuck on 3G
  - Stuck on 2G
  - Improve my speed
  - Very slow browsing
  - Data connection lost
  - Internet stopped
  - Unstable connection
  - High ping
  - Games lag on data
  - Websites time out
  - Connected without internet
  - Mobile data will not turn on
  - Speed is poor at night
  - LTE is slow
  - Help with mobile data
  - Uploads fail
  - Internet is down
  - Data keeps cutting out
  - Troubleshoot internet
  - Unable to stream
  - Slow network speed
  - No data connection
  answer: Switch mobile data off and on, and run Data Check in the app if it stays
    slow or offline.
- key: plans
  questions:
  - Plans
  - Show me plans
  - Prepaid plans
  - What plans do you have?
  - Best plan
  - Suggest a plan
  - Recommend a pack
  - Data packs
  - Show data bundles
  - Voice packs
  - Unlimited plans
  - Cheapest plan
  - Monthly plans
  - Weekly packs
  - Daily packs
  - Yearly plans
  - Offers
  - Any offers for me?
  - Latest deals
  - Current promotions
  - List of packs
  - Which plan should I choose?
  - I need a new plan
  - Plans for heavy data use
  - Plans for calls only
  - Combo packs
  - Compare plans
  - Browse bundles
  - Tariff list
  - Available packages
  - Budget packs
  - Long validity plans
  - Special offers
  - Today's deals
  - Help me pick a plan
  - I want a bigger pack
  - Data add-ons
  - Show all tariffs
  - Good plan for students
  - New packs
  - What bundles are available?
  - Low cost options
  - Plan catalogue
  - Discounted packs
  - Find me a plan
  answer: All current packs and offers are listed under Plans in the app.
- key: balance
  questions:
  - Balance
  - Check balance
  - What is my balance?
  - How much credit do I have?
  - Balance code
  - Main balance
  - Remaining talktime
  - Show my credit
  - Account balance
  - Balance enquiry
  - How to check my balance
  - Airtime left
  - Money left on my SIM
  - Tell me my balance
  - USSD for balance
  - View balance
  - Current balance
  - Do I have any credit?
  answer: Dial *120# to see your credit balance.
- key: data_left
  questions:
  - Data balance
  - Check data
  - How much data is left?
  - Remaining data
  - Data usage
  - MB left
  - GB remaining
  - Show my data balance
  - How much data have I used?
  - Internet balance
  - Code to check data
  - Today's data usage
  - Is my data finished?
  - Track my data
  - Data quota
  - View remaining internet
  answer: Dial *121# to see how much data remains.
- key: recharge_failed
  questions:
  - Recharge failed
  - Money deducted but no recharge
  - Recharge not received
  - Top up did not arrive
  - Payment failed
  - Recharge pending
  - I paid but got no credit
  - Failed recharge refund
  - Recharge unsuccessful
  - Pack not active after payment
  - Card charged but no balance
  - Where is my recharge?
  - Transaction error
  - Top up not showing
  - Recharge is stuck
  - Payment taken without top up
  - Recharge not reflecting
  - Refund my failed top up
  answer: A paid recharge that has not arrived is credited or refunded within 48 hours.
- key: deduction
  questions:
  - Balance deducted
  - Why was my balance cut?
  - Unexpected charge
  - My credit disappeared
  - Wrong deduction
  - Money is missing from my balance
  - Why was I charged?
  - Balance keeps going down
  - Unknown charges
  - Dispute a charge
  - Charged without using
  - Daily deduction
  - Where did my airtime go?
  - Explain this deduction
  - Extra charges
  - I lost credit for no reason
  answer: Every charge to your credit is itemised under Usage, where you can dispute
    it.
- key: lost_sim
  questions:
  - Lost SIM
  - I lost my SIM
  - My phone was stolen
  - Block my SIM
  - Block my number
  - SIM stolen
  - I lost my phone
  - Suspend my stolen line
  - Report a lost SIM
  - Missing SIM card
  - Someone took my phone
  - Stop my lost number
  - How to block a SIM
  - Emergency SIM block
  - Bar my lost phone
  answer: Block a lost or stolen SIM at once under SIM Safety on our website.
- key: new_sim
  questions:
  - New SIM
  - Buy a SIM
  - I want a new connection
  - Get a new number
  - Order a SIM card
  - How do I get a SIM?
  - New prepaid connection
  - Documents for a new SIM
  - Can I order a SIM online?
  - I need a second number
  - Join Zentel
  - SIM home delivery
  - Purchase a SIM
  - Sign up for a line
  - Starter SIM
  answer: Order a new SIM online or buy one in a store with photo ID.
- key: activate
  questions:
  - Activate SIM
  - How do I activate my SIM?
  - SIM activation
  - New SIM not active
  - Start my new SIM
  - Activation steps
  - Activation code
  - My SIM is not activated yet
  - How long does activation take?
  - Turn on my new number
  - Activation pending
  - Set up my new SIM
  - Help activating
  - Verify my new SIM
  answer: Insert your new SIM and dial 1500 to activate it.
- key: port_in
  questions:
  - Port my number to Zentel
  - Port in
  - Switch to Zentel
  - Keep my number and join
  - Number portability
  - MNP
  - Bring my own number
  - Move from another operator
  - How do I port in?
  - Transfer my number to you
  - Porting process
  - Change my operator to Zentel
  - Can I keep my old number?
  - Steps to switch to you
  answer: To bring your number to Zentel, get a porting code from your operator and
    enter it on our Switch page.
- key: roaming
  questions:
  - Roaming
  - Activate roaming
  - International roaming
  - Use my SIM abroad
  - I am travelling overseas
  - Enable roaming
  - Will my number work abroad?
  - Roaming packs
  - How to start roaming
  - Data abroad
  - Travel pack
  - Turn on roaming
  - Calls while abroad
  - Set up roaming for my trip
  - I need roaming
  - Use my phone in another country
  answer: Turn on international roaming under Travel in the app before you leave.
- key: esim
  questions:
  - eSIM
  - I want an eSIM
  - Convert to eSIM
  - How to get an eSIM
  - Do you support eSIM?
  - eSIM QR code
  - Set up eSIM
  - Physical SIM to eSIM
  - Install eSIM
  - Digital SIM
  - Switch to eSIM
  - Activate eSIM
  answer: Convert to eSIM under My SIM and scan the QR code we email you.
- key: puk
  questions:
  - PUK
  - PUK code
  - I need my PUK
  - SIM is locked
  - Wrong PIN three times
  - Unlock my SIM
  - Phone asks for PUK
  - Forgot SIM PIN
  - Where is my PUK?
  - SIM PIN blocked
  - Get PUK number
  - Retrieve PUK
  answer: Get your PUK from SIM Safety on our website to unlock the SIM.
- key: stop_services
  questions:
  - Stop subscriptions
  - Cancel caller tune
  - Unsubscribe
  - Deactivate value added services
  - Stop promotional SMS
  - Do not disturb
  - Activate DND
  - Remove paid services
  - Stop marketing calls
  - Cancel daily alerts
  - Turn off extras
  - Stop VAS
  - No more adverts
  - Opt out of promotions
  - End my games subscription
  answer: Text STOP to 155 to end all paid extra services and promotional messages.
- key: validity
  questions:
  - Validity
  - Check validity
  - When does my pack expire?
  - Plan expiry date
  - Days left on my plan
  - Is my pack still valid?
  - When is my next recharge due?
  - Pack end date
  - My plan validity
  - Has my plan expired?
  - Remaining days
  - Show expiry
  answer: Your pack's expiry date is shown under My Pack in the app.
- key: agent
  questions:
  - Talk to an agent
  - Customer care number
  - Human please
  - Contact support
  - Call me back
  answer: Our care team is on 198 from 8 am to 10 pm.
- key: loan
  questions:
  - Borrow credit
  - Talktime loan
  - Emergency credit
  - Can I get an advance?
  answer: Dial *130# to borrow emergency credit.
- key: store
  questions:
  - Nearest store
  - Store locator
  - Where is your shop?
  answer: Find your nearest shop on the Store Finder page.
- key: apn
  questions:
  - APN settings
  - Internet settings
  - What is the access point name?
  - Send data settings
  answer: Set the APN to zentel.net and leave the other fields blank.
