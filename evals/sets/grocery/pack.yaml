format: 1
agent:
  slug: grocery
  name: Basketwren customer chat
  mode: verified_only
qa:
- key: order-status
  questions:
  - where is my order
  - order 55120 status
  - still waiting for my shopping
  - wheres the driver
  - track order
  - my groceries not come yet
  - eta pls
  - when it will reach
  - hi has BW-88231 been dispatched
  - delivery late
  - was meant to be here at 6 its 7 now
  - is the van on its way
  - ordr not arrived
  - any update on my delivery
  - how much longer
  - i order yesterday no receive
  - can u check 77412
  - says out for delivery since morning
  - what stop is he on
  - nobody has turned up
  - status
  - tracking link please
  - how far away is my food
  - why so delay my order
  - is it coming today or not
  - waiting 2 hrs for order 90113
  answer: Follow your delivery live under My orders > Track.
- key: refund
  questions:
  - refund
  - i want my money back
  - where is my refund
  - refund not recieved for 44190
  - when money will return to account
  - u said 3 days for refund its been 8
  - pls refund the salmon
  - how do refunds work
  - refnd status
  - still not credited back
  - can i be reimbursed
  - give back my 12.40
  - need refund on order BW-10922
  - how long till i get refunded
  answer: Request or follow a refund under My orders > Refunds. It takes up to five working days.
- key: change-address
  questions:
  - change address
  - wrong adress on my order
  - i moved house
  - deliver to my office instead
  - update postcode
  - put flat 4 not flat 14
  - can u send 66201 to my mums
  - new address add how
  - its going to my old place
  - edit delivery location
  answer: Change your address under Account > Addresses, or on the order itself before packing.
- key: human
  questions:
  - talk to a person
  - agent
  - human pls
  - i dont want a bot
  - customer care number
  - can someone call me
  - real person!!!
  - connect me to staff
  - speak to manager
  - live chat with somebody
  - get me an advisor
  - operater
  - is there anyone actually there i can speak to
  - transfer to support team
  - phone number for you
  - want talk executive
  - stop the robot answers get a human
  - call back please
  answer: I can pass you to a colleague. Choose Live chat or Call me back below.
- key: cancel-order
  questions:
  - cancel order
  - cancle 31877
  - dont want the delivery anymore
  - ordered by mistake pls cancel
  - stop my order
  - how to cancel tomorrows shop
  - i need cancellation
  - scrap the whole order
  - placed it twice cancel one
  - no need now dont send
  - call off BW-4410
  answer: Choose My orders > Cancel any time before packing starts.
- key: edit-order
  questions:
  - add milk to my order
  - forgot the eggs can i add
  - remove the wine from 20931
  - edit order
  - change quantity to 2
  - can i put more things in after checkout
  - amend my shop
  - ordered 10 cabbages meant 1
  - take off the bread pls
  - want add one more item
  answer: Choose My orders > Edit to change items until 23:00 the night before.
- key: reschedule
  questions:
  - change delivery time
  - wont be home can u come later
  - move my slot to friday
  - reschedule
  - can 71002 come tomorrow instead
  - booked wrong day
  - need earlier slot for my order
  - postpone delivery pls
  answer: Choose My orders > Change slot to move your delivery.
- key: missing-item
  questions:
  - item missing
  - no bananas in the bag
  - paid for 6 yogurts got 4
  - half my shopping isnt here
  - didnt get the chicken
  - missing stuff order 48810
  - one bag short
  - cheese on receipt but not deliverd
  - where is my rice everything else came
  - frozen things not in delivery
  - i not get the onion
  - u forgot my nappies
  - order incomplete
  - only 1 of 2 milks came
  - mising coffee
  answer: Sorry about that. Mark the missing items under My orders > Report a problem.
- key: damaged
  questions:
  - eggs broken
  - mouldy strawberries
  - milk leaked everywhere
  - chicken smells off
  - bread squashed
  - expired yoghurt delivered
  - tomatos rotten
  - ice cream came melted
  - jar smashed in bag
  - bad quality veg order 39921
  - packet was torn open
  - ham out of date
  - fruit is spoil
  - dented tins
  - apples all bruised
  - bugs in the lettuce
  answer: Sorry. Upload a photo of the damaged or spoiled item under Report a problem.
- key: wrong-item
  questions:
  - wrong item
  - got someone elses bag
  - ordered oat milk got soya
  - this isnt what i ordered
  - u sent cat food i wanted dog food
  - incorrect product in 50214
  - different size came
  - recieved wrong shopping
  answer: Choose Report a problem > Wrong item and we will put it right.
- key: substitutions
  questions:
  - no substitutes please
  - how do subs work
  - turn off substitutions
  - can i reject a substitute
  - what if something is out of stock do u swap it
  - dont replace my items
  - substition settings
  answer: Set substitution choices in your basket. You can hand any substitute back to the driver.
- key: delivery-fee
  questions:
  - how much is delivery
  - delivery charge?
  - is shipping free
  - why am i paying 4.50 for delivery
  - free delivery over how much
  - delivry cost
  answer: Delivery costs up to £4.50 and is free over £70.
- key: minimum
  questions:
  - minimum order
  - whats the min spend
  - least i can order
  - is there a minimum basket
  answer: The minimum order is £25.
- key: area
  questions:
  - do you deliver to my area
  - deliver to LS17?
  - u come to kettlewick
  - which towns do u cover
  - service available in my postcode
  - do u do villages
  - delivery zones
  answer: Enter your postcode on the home page to see whether we deliver there.
- key: payment-failed
  questions:
  - payment failed
  - card declined
  - cant pay
  - checkout wont take my visa
  - transaction error
  - paymnt not going thru
  - it keeps rejecting my card
  - payment stuck on loading
  - bank says fine but u decline
  - unable to make payment for 61140
  answer: Check your card details and retry under My orders > Pay now, or use another card.
- key: payment-methods
  questions:
  - how can i pay
  - do u take paypal
  - cash on delivery?
  - apple pay ok
  - which cards accepted
  - payment options
  answer: We take all major cards, PayPal, Apple Pay and Google Pay, but not cash.
- key: double-charge
  questions:
  - charged twice
  - two payments for one order
  - money taken 2 times
  - duplicate charge 58.20
  - why double debit
  - u billed me again for same shop
  answer: One charge is usually a temporary hold. If both remain after three days, report it under Payments.
- key: voucher
  questions:
  - code not working
  - voucher invalid
  - where do i put promo code
  - FRESH10 wont apply
  - coupon didnt come off
  - how to use discount code
  - my voucher says expired but its not
  - cupon problem
  - promo error
  - forgot where the coupon box is
  - welcome code rejected
  answer: Enter the code at checkout. If it fails, check its dates and minimum spend under My vouchers.
- key: login
  questions:
  - cant log in
  - forgot password
  - otp not coming
  - locked out
  - reset pasword
  - sign in not working
  - no reset email
  - login problem
  - says wrong password
  - cant get in my account
  answer: Choose Trouble signing in and we will send a new sign-in link.
- key: delete-account
  questions:
  - delete my account
  - close account
  - remove all my data
  - want to deregister
  - erase my profile for good
  answer: Choose Account > Privacy > Delete account.
- key: receipt
  questions:
  - need receipt
  - invoice for 82210
  - send me the bill copy
  - vat invoice pls
  - where download reciept
  - proof of purchase
  answer: Download receipts from My orders > Receipt.
- key: points
  questions:
  - loyalty points balance
  - how do i spend my points
  - points not added
  - how many wren points i have
  - rewards how it work
  - redeem pts
  - do points expire
  answer: See and spend points under Account > Rewards. They appear a day after delivery and never expire.
- key: unsubscribe
  questions:
  - stop emailing me
  - unsubscribe
  - too many texts
  - no more marketing
  - turn off promo notifications
  answer: Switch off marketing under Account > Contact preferences.
- key: bags
  questions:
  - can driver take bags back
  - recycle carrier bags
  - what do i do with all these plastic bags
  - return old bags
  answer: Hand your old bags to the driver and we will recycle them.
