format: 1
agent:
  slug: pet-shop
  name: Pawberry Pet Supplies
  mode: verified_only
qa:
- key: track
  questions:
  - Track order
  - Order status
  - Where is my order?
  - Track my parcel
  - Tracking number
  - Tracking link
  - When will my order arrive?
  - My order is late
  - Order not received
  - Has my order shipped?
  - Delivery status
  - Delivery update
  - Where is my package?
  - Check my order
  - Is it out for delivery?
  - Order delayed
  - Still waiting for my order
  - Shipment status
  - Has it been dispatched?
  - Expected delivery date
  - My parcel has not come
  - Will it arrive today?
  - Find my order
  - Order update
  - Why is my order late?
  - How do I track?
  - Tracking is not updating
  - Parcel stuck in transit
  - Courier status
  - Where is the driver?
  - My pet food has not arrived
  - When will you ship my order?
  - Order still processing
  - Missed delivery date
  - Locate my shipment
  - Status of my purchase
  - I did not get my parcel
  - Delivery is overdue
  - Follow my delivery
  - Order ETA
  - Is my order on the way?
  - Send tracking details
  - Pending delivery
  - Any news on my order?
  - Late delivery
  answer: Follow your parcel under My Orders, where delays are also shown.
- key: food_advice
  questions:
  - Recommend food
  - Dog food advice
  - Cat food advice
  - Best food for my dog
  - Best food for my cat
  - What should I feed my puppy?
  - What should I feed my kitten?
  - Suggest a food
  - Food for senior dogs
  - Food for older cats
  - Help me choose food
  - Which kibble is best?
  - Wet or dry food?
  - Grain free options
  - Food for a fussy eater
  - Food for sensitive stomachs
  - Weight control food
  - Food for large breeds
  - Food for small breeds
  - Indoor cat food
  - Which brand should I feed?
  - Puppy food
  - Kitten food
  - Rabbit food suggestions
  - Bird food suggestions
  - Fish food suggestions
  - Hypoallergenic food
  - High protein food
  - Affordable dog food
  - Premium cat food
  - Food finder
  - Diet recommendation
  - Food for neutered cats
  - Food for a shiny coat
  - I need a new food
  - Good food for my breed
  - Healthy pet food
  - Natural food options
  - Food for active dogs
  - What is good for weight gain?
  - Show me dog food
  - Show me cat food
  - Pick a diet for my pet
  - Chicken free food
  - Best wet food
  answer: Our Food Finder suggests food for your pet's species, age and needs.
- key: returns
  questions:
  - Return
  - Exchange
  - Return policy
  - I want to return an item
  - How do I return?
  - Return my order
  - Start a return
  - Exchange an item
  - Can I exchange the size?
  - It does not fit
  - Too small
  - Too big
  - Send it back
  - Return label
  - Return pickup
  - Return window
  - How many days to return?
  - Are returns free?
  - Can I return food?
  - Return an unopened bag
  - My pet does not like it
  - I changed my mind after delivery
  - Swap for another colour
  - Exchange policy
  - Return a collar
  - Return a bed
  - Return a toy
  - I bought the wrong size
  - Where do I send returns?
  - Return address
  - Return process
  - Book a return
  - Can I give it back?
  - I no longer need this item
  - Return conditions
  - Return without the box
  - Return a gift
  - Exchange for a larger one
  - Exchange for a smaller one
  - Help with a return
  - Collect my return
  - Return request
  - Is this returnable?
  - Return for a refund
  - Unwanted item
  answer: Request a return or exchange of any unused item within 30 days under My
    Orders.
- key: offers
  questions:
  - Offers
  - Discounts
  - Coupon code
  - Promo code
  - Any offers?
  - Any deals today?
  - Is there a sale?
  - First order discount
  - New customer offer
  - I want a discount
  - Give me a coupon
  - Current promotions
  - Voucher codes
  - Deals on food
  - Deals on toys
  - Clearance
  - Sale items
  - Buy one get one
  - Combo offers
  - Festive sale
  - Weekend deals
  - Best deals
  - How can I save money?
  - Can I get it cheaper?
  - Special prices
  - Latest offers
  - Show discounts
  - Cashback offers
  - Bank card offers
  - App discount
  - Welcome coupon
  - Offers for cats
  - Offers for dogs
  - Seasonal sale
  - When is the next sale?
  - Flash sale
  - Discount on litter
  - Bundle deals
  - Where do I find coupons?
  - Available codes
  - Student discount
  - Money off
  - Reduced items
  - Deal of the day
  - Ongoing offers
  answer: Current discounts and coupon codes are on our Deals page.
- key: cancel
  questions:
  - Cancel order
  - Cancel my order
  - How do I cancel?
  - I ordered by mistake
  - Stop my order
  - Do not ship my order
  - Cancellation
  - Can I still cancel?
  - Cancel one item
  - Cancellation policy
  - Withdraw my order
  - Cancel a duplicate order
  - Please cancel it
  - Undo my purchase
  - I want to cancel
  - Cancel before dispatch
  answer: Cancel any order that has not shipped from My Orders.
- key: refund
  questions:
  - Refund status
  - Where is my refund?
  - Refund not received
  - When will I get my money back?
  - How long do refunds take?
  - Refund pending
  - Track my refund
  - Refund for cancelled order
  - Refund for returned item
  - Money not credited
  - Refund delay
  - Check refund
  - Refund timeline
  - Has my refund been sent?
  - Still waiting for a refund
  - Refund
  answer: Refunds reach your original payment method within seven working days.
- key: damaged
  questions:
  - Damaged item
  - My order arrived broken
  - Wrong item received
  - Item missing
  - The bag was torn
  - Leaking bottle
  - Expired product received
  - Dented cans
  - Defective product
  - You sent the wrong flavour
  - Incomplete order
  - Package was opened
  - Food arrived mouldy
  - Parts are missing
  - Report damage
  - Replace a faulty item
  - Box was crushed
  - I got fewer items
  - Wrong product delivered
  - Seal was broken
  answer: Send a photo through Report a Problem and we will replace any damaged, wrong
    or missing item.
- key: shipping_cost
  questions:
  - Shipping cost
  - Delivery charges
  - Is delivery free?
  - Free shipping
  - Minimum for free delivery
  - How much is shipping?
  - Delivery fee
  - Why is there a shipping fee?
  - Postage cost
  - Do you charge for delivery?
  - Shipping rates
  - Cost to deliver
  - Free delivery limit
  - Courier charges
  answer: Delivery costs 4.50 and is free on orders over 40.
- key: area
  questions:
  - Do you deliver to my area?
  - Delivery areas
  - Check my postcode
  - Where do you ship?
  - Do you ship abroad?
  - International delivery
  - Serviceable locations
  - Do you deliver to villages?
  - Which cities do you cover?
  - Delivery to islands
  - Is my address covered?
  - Nationwide shipping
  - Zip code check
  - Can you deliver here?
  answer: Enter your postcode on any product page to see whether we deliver there.
- key: payment
  questions:
  - Payment methods
  - How can I pay?
  - Cash on delivery
  - COD
  - Do you take PayPal?
  - Can I pay by card?
  - Payment options
  - Bank transfer
  - Do you accept debit cards?
  - Pay at the door
  - Accepted cards
  - Ways to pay
  - Can I pay cash?
  - Online payment
  - Wallet payments
  answer: We accept cards, PayPal, bank transfer and cash on delivery.
- key: address
  questions:
  - Change address
  - Update delivery address
  - Wrong address
  - Edit my address
  - Deliver somewhere else
  - I have moved
  - Correct my postcode
  - New shipping address
  - Send it to my office
  - Fix my house number
  - Address change
  - Redirect my order
  - Modify delivery location
  - I entered my old address
  answer: Change an unshipped order's delivery address under My Orders.
- key: autoship
  questions:
  - Autoship
  - Subscription
  - Repeat delivery
  - Set up autoship
  - Monthly delivery
  - Cancel my subscription
  - Pause autoship
  - Skip next delivery
  - Change delivery frequency
  - How does autoship work?
  - Subscribe to food
  - Recurring order
  - Manage subscription
  - Stop repeat orders
  - Automatic reorder
  - Resume my subscription
  answer: Start, skip or stop repeat deliveries under Autoship in your account.
- key: login
  questions:
  - Cannot log in
  - Forgot password
  - Reset password
  - Login problem
  - Account locked
  - Sign in help
  - OTP not received
  - Password not working
  - No reset email
  - Unable to access my account
  - Login error
  - Recover my account
  - New password
  - Verification code missing
  answer: Use Forgot Password on the sign-in page to get back into your account.
- key: vet
  questions:
  - Talk to a vet
  - Vet consultation
  - My dog is sick
  - My cat is vomiting
  - My pet is not eating
  - Diarrhoea
  - My dog is limping
  - Skin rash
  - Health advice
  - Book a vet
  - Online vet
  - My pet seems weak
  - Ear infection
  - My cat is sneezing
  - Hair loss
  - Ask a doctor
  - Eye discharge
  - My pet has a wound
  - Medical question
  - My dog is coughing
  answer: For any health concern, book a free chat with our vet under Ask a Vet.
- key: flea
  questions:
  - Flea treatment
  - Tick treatment
  - My dog has fleas
  - My cat has fleas
  - Get rid of ticks
  - Flea collar options
  - Best flea product
  - Tick prevention
  - Spot on for fleas
  - Flea shampoo
  - Flea spray
  - Lice and fleas
  - Protect against ticks
  - Flea control
  answer: Our Flea and Tick page lists treatments by species and weight.
- key: size
  questions:
  - Size guide
  - Size chart
  - Which size should I buy?
  - How do I measure my dog?
  - Collar size
  - Harness size
  - Bed size
  - Crate size
  - Coat sizing
  - What size fits my cat?
  - Help with sizes
  - Measuring guide
  - Between two sizes
  - Size for my breed
  answer: Measure your pet and compare with the size chart on the product page.
- key: stock
  questions:
  - Out of stock
  - Back in stock
  - When will you restock?
  - Notify me
  - Sold out
  - Restock alert
  - Item unavailable
  - When will it be available again?
  - Stock notification
  - Waiting list
  - Will you get more?
  - Tell me when it is back
  answer: Tap Notify Me on a sold-out product and we will email you when it returns.
- key: points
  questions:
  - Paw Points
  - Loyalty programme
  - Reward points
  - How do I earn points?
  - Redeem points
  - Use my points
  - Rewards
  - How do points work?
  - Loyalty scheme
  - Spend my rewards
  - Pay with points
  - Do I get points?
  answer: You earn one Paw Point per unit spent and can redeem them at checkout.
- key: agent
  questions:
  - Talk to a person
  - Customer service
  - Phone number
  - Contact support
  - Live agent
  answer: Reach our team on 0800 555 0170 from 9 am to 6 pm.
- key: invoice
  questions:
  - Invoice
  - I need a receipt
  - Download my bill
  - Tax invoice
  answer: Download your invoice from the order's details page.
- key: gift_card
  questions:
  - Gift card
  - Buy a gift voucher
  - Do you sell gift cards?
  answer: Digital gift cards are sold on our Gift Cards page.
- key: prescription
  questions:
  - Upload prescription
  - Do I need a prescription?
  - Where do I send the prescription?
  - Rx items
  answer: Upload your vet's prescription at checkout for prescription items.
