format: 1
agent:
  slug: concierge
  name: Resort concierge
  mode: verified_only
qa:
- key: temperature
  questions:
  - set the room to 21 degrees
  - i'm freezing in here
  - turn up the heating
  - ac on low please
  - how does the thermostat work
  - the bedroom is boiling
  - switch off the air con
  - more heat in suite 9
  - lower the temperature
  - make it toasty before we return
  answer: Set the room temperature on the panel by the door.
- key: lights
  questions:
  - dim the lights
  - switch on the bedside lamp
  - lights off in 208
  - brighten the bathroom
  - set lighting to 40 percent
  - where's the balcony light switch
  - turn every lamp off
  - i want mood lighting
  - ceiling spots up full
  - can i get a night light on
  answer: Control the lights from the bedside tablet.
- key: curtains
  questions:
  - open the curtains
  - lower the blinds
  - draw the drapes at 9
  - shades halfway please
  - pull back the sheers
  - close the shutters in 31
  - is there a button for the curtains
  - roll the shade up
  - uncover the window
  - i want the blinds tilted
  answer: Move the curtains with the rocker by the window.
- key: tv
  questions:
  - turn on the tv
  - which channel is espn
  - television volume down
  - put cartoons on for leo
  - switch to hdmi 2
  - show the channel guide
  - enable subtitles
  - how do i order a movie in the room
  - stream youtube to the big screen
  - tv off in 20 minutes
  answer: The remote's Guide button lists channels and casting options.
- key: wifi
  questions:
  - what's the wifi password
  - how do i get online
  - which network do i join
  - wireless login for 515
  - connect my ipad to your network
  - do you have free internet
  - wifi details please
  - can't sign in to the guest network
  - need web access for a zoom call
  - help me hook up to wireless
  answer: Join ResortGuest with your surname and room number.
- key: towels
  questions:
  - more towels please
  - send two bath sheets to 118
  - need a fresh hand towel
  - our towels are all damp
  - three extra towels for the kids
  - no towel in the bathroom
  - bring a face cloth
  - we're short one bath towel
  - clean flannels please
  - towel refill before 7
  answer: Dial 2 for fresh towels.
- key: bedding
  questions:
  - extra pillow please
  - can i have another blanket
  - send a duvet to 302
  - i need feather free pillows
  - is there a pillow menu
  - bring a lighter comforter
  - more covers for the bed
  - memory foam pillow if possible
  - we need additional bedding
  - one blanket isn't enough for us
  answer: Dial 2 for extra pillows and blankets.
- key: cleaning
  questions:
  - please clean my room
  - send housekeeping at 11
  - make up 704
  - the floor needs vacuuming
  - empty the bins and make the beds
  - our suite wasn't serviced today
  - bathroom needs a scrub
  - schedule a clean after lunch
  - ready for the cleaners now
  - freshen up our villa
  answer: Request a room clean by dialling 2.
- key: wakeup
  questions:
  - wake me at 6
  - i need a wake up call
  - set an alarm for 7:15
  - get me out of bed by eight
  - morning call for mr okafor
  - phone me awake tomorrow
  - can reception wake us
  - alarm call on friday please
  - don't let me sleep past 9
  - book an early wakeup
  answer: Dial 5 to set a wake-up call.
- key: laundry
  questions:
  - can you wash my clothes
  - i need a suit dry cleaned
  - laundry pickup from 610
  - get three shirts pressed
  - is there a washing machine
  - how does laundry service work
  - collect our dirty clothing
  - same day wash and fold
  - steam my gown please
  - where's the laundrette
  answer: Leave clothes in the laundry bag by 9 for same-day return.
- key: key
  questions:
  - i lost my key card
  - locked out of 407
  - need a second room key
  - my keycard stopped working
  - can priya get her own key
  - reprogram my door card
  - replacement key please
  - card won't unlock the room
  - my key got demagnetised
  - dropped my room card in the sea
  answer: Reception replaces key cards on sight of ID.
- key: plumbing
  questions:
  - toilet is blocked
  - the sink is leaking
  - no hot water in 116
  - bath won't drain
  - tap drips all night
  - send a plumber
  - flush is broken
  - a pipe burst under the basin
  - terrible water pressure
  - the drain is clogged
  answer: Dial 3 and a plumber will attend.
- key: noise
  questions:
  - next door is too loud
  - noise complaint about 509
  - tell upstairs to stop stomping
  - can't sleep with that party going
  - please quiet the room beside us
  - a dog keeps barking down the hall
  - guests keep slamming doors
  - the drilling is unbearable
  - bass is thumping through the wall
  - report rowdy guests
  answer: Dial 0 and security will deal with the noise.
- key: table_book
  questions:
  - table for two at 8
  - book dinner at the grill
  - reserve lunch on sunday
  - i'd like a restaurant reservation
  - any tables free at 7:30
  - put garcia down for dinner tomorrow
  - hold a window table for us
  - arrange an anniversary meal at coral
  - need a brunch booking for four
  - make a dinner reservation
  answer: Reserve a restaurant table by dialling 6.
- key: table_change
  questions:
  - move our dinner to 9
  - add two people to my table
  - change my lunch reservation
  - push the bistro booking back an hour
  - switch our table to saturday
  - amend the dinner under chen
  - swap our indoor table for the terrace
  - make our brunch booking one fewer
  - different time for my table please
  - bring the steakhouse reservation forward
  answer: Dial 6 to amend your restaurant booking.
- key: table_cancel
  questions:
  - cancel our dinner
  - we won't need the table tonight
  - drop my lunch reservation
  - call off the bistro booking
  - scrap brunch on sunday
  - remove novak from the dinner list
  - delete my restaurant booking
  - can't make dinner, take us off
  - undo the table i reserved
  - i'd like to cancel at coral restaurant
  answer: Dial 6 to cancel a table free of charge.
- key: table_check
  questions:
  - what time is our dinner booking
  - is my table confirmed
  - did the lunch reservation go through
  - look up dinner under patel
  - how many is our table for
  - do we have a table booked already
  - show my dining reservations
  - check the status of my bistro booking
  - i forgot which night we reserved sushi
  - confirm my existing dinner reservation
  answer: Your restaurant bookings appear under My Stay.
- key: room_service
  questions:
  - send a burger to 314
  - i want room service
  - deliver a pot of tea
  - order two club sandwiches
  - in room dining menu please
  - bring up a bottle of merlot
  - pizza to villa 2
  - can food be delivered at midnight
  - fries and a coke up here
  - i'd like to eat in my room
  answer: Dial 7 to order food to your room.
- key: breakfast
  questions:
  - when is breakfast
  - where's breakfast served
  - what time does breakfast end
  - sunday breakfast hours
  - is breakfast open at 6
  - which floor is the breakfast room
  - are they still serving breakfast
  - morning meal times
  - when does the morning buffet start
  - directions to breakfast
  answer: Breakfast runs from 6:30 to 10:30 in the Palm Room.
- key: diet
  questions:
  - do you have vegan food
  - my son has a nut allergy
  - gluten free options
  - is the meat halal
  - kosher meals available
  - anything for vegetarians
  - do menus list allergens
  - low sodium dishes
  - can you cater for diabetics
  - i'm lactose intolerant
  answer: All our kitchens cater for allergies and special diets.
- key: bar
  questions:
  - when is happy hour
  - what time does the bar close
  - is the cocktail lounge open
  - where's the bar
  - somewhere here to get a beer
  - rooftop bar hours
  - can i get a mojito downstairs at 11
  - how late do you serve alcohol
  - best spot in the resort for cocktails
  - does the pub open sundays
  answer: The bar opens noon to 1am with happy hour at 5.
- key: taxi
  questions:
  - call me a cab
  - taxi to the old town at 7
  - can you order an uber
  - get a driver to take us downtown
  - book a taxi for jonas
  - car to the theatre tonight
  - where's the taxi rank
  - i need a lift to the station
  - hail us a taxi
  - ring a local cab firm
  answer: The door staff will call you a taxi.
- key: airport
  questions:
  - when is the airport shuttle
  - book an airport transfer
  - seats on the bus to terminal 2
  - do you pick up from the airport
  - transport to departures on monday
  - how often does the airport van go
  - need to reach the airport by 6
  - is the airport coach free
  - pickup from arrivals please
  - where does the airport bus leave from
  answer: The airport shuttle leaves the lobby hourly.
- key: car_rental
  questions:
  - i want to rent a car
  - hire a jeep for two days
  - car rental rates
  - is there a hertz desk
  - reserve a rental suv
  - where do i hire a vehicle
  - self drive options
  - need a hire car on tuesday
  - arrange a rental with gps
  - rent something with seven seats
  answer: The lobby travel desk rents cars.
- key: parking
  questions:
  - where do i park
  - how much is parking
  - is there a garage
  - do you offer valet parking
  - directions to the car park
  - need a parking permit
  - any spaces for motorbikes
  - is the parking covered
  - nightly rate for the garage
  - i need a parking spot friday
  answer: Guests park in the north garage for 15 a night.
- key: bike
  questions:
  - can i rent a bike
  - two bicycles for the afternoon
  - do you have e-bikes
  - where's cycle hire
  - mountain bike prices
  - a kid's bike and helmet please
  - reserve a road bike for 9
  - i'd like to pedal around today
  - bike rental hours
  - where do i pick up a bicycle
  answer: Borrow bicycles at the garden hut.
- key: spa_book
  questions:
  - book a massage
  - facial at 3 tomorrow please
  - couples treatment on saturday
  - i'd like a spa appointment
  - reserve hot stones for elena
  - any reflexology slots today
  - schedule 90 minutes of deep tissue
  - get my nails done this afternoon
  - put me down for a seaweed wrap
  - set up aromatherapy for two
  answer: Book spa treatments by dialling 8.
- key: spa_change
  questions:
  - move my massage to 5
  - reschedule the facial
  - change my pedicure to thursday
  - push back our couples treatment
  - different day for my body wrap
  - bring my manicure forward
  - alter my spa appointment
  - postpone reflexology until tomorrow
  - shift anna's massage by an hour
  - rebook my treatment for a later date
  answer: Dial 8 to reschedule a treatment.
- key: spa_cancel
  questions:
  - cancel my massage
  - i won't be coming to the spa appointment
  - call off our couples treatment
  - drop the 4pm pedicure
  - remove my spa booking
  - scrap tomorrow's hot stones
  - delete the manicure for rossi
  - no longer need reflexology
  - withdraw from my body wrap
  - cancel all treatments for 711
  answer: Dial 8 to cancel a treatment four hours ahead.
- key: spa_prices
  questions:
  - how much is a massage
  - spa price list
  - cost of a manicure
  - rates for couples treatments
  - cheapest treatment you do
  - what do you charge for hot stones
  - price of a spa day
  - how pricey are body wraps
  - pedicure cost please
  - show treatment tariffs
  answer: Spa treatments cost from 60 to 180.
- key: gym
  questions:
  - where's the gym
  - fitness centre hours
  - do you have treadmills
  - can i work out at 5am
  - how do i access the fitness room
  - is the gym free
  - what equipment is in the gym
  - when does the weights room shut
  - got an exercise room
  - gym open on sundays
  answer: The gym on level 1 is open all day and night.
- key: pool
  questions:
  - when does the pool open
  - where's the swimming pool
  - is the pool heated
  - pool closing time
  - how deep is the main pool
  - is night swimming allowed in the pool
  - adults only pool
  - are the pools open today
  - tell me about your pools
  - lap pool hours
  answer: The pools by the east wing open from 7 to 9.
- key: yoga
  questions:
  - when is yoga
  - sign me up for pilates
  - sunrise yoga schedule
  - is there a meditation class
  - yoga for beginners
  - where does the yoga group meet
  - do i need my own mat for class
  - private yoga teacher
  - join the 8am flow
  - any mindfulness sessions
  answer: Yoga takes place daily at 8 on the lawn.
- key: golf
  questions:
  - book a tee time
  - can we play 18 holes saturday
  - green fees please
  - do you rent golf clubs
  - where's the driving range
  - golf lesson for tom
  - is the golf course open
  - nine holes this afternoon
  - tell me about golfing here
  - any twilight golf
  answer: Reserve tee times at the pro shop.
- key: tennis
  questions:
  - reserve a tennis court
  - can i borrow rackets
  - tennis coaching for my daughter
  - are the courts floodlit
  - clay court for an hour
  - need tennis balls
  - is a court free at 10
  - tennis fees
  - when do the courts close
  - i'd like a game of tennis
  answer: Book tennis courts at the sports kiosk.
- key: diving
  questions:
  - book a scuba dive
  - where can i snorkel
  - rent a mask and fins
  - padi course details
  - snorkelling trip for three
  - when does the dive boat leave
  - need tanks and a regulator
  - is there a dive centre
  - night dive prices
  - get open water certified
  answer: The dive centre runs snorkel and scuba trips daily.
- key: kids
  questions:
  - is there a kids club
  - need a babysitter tonight
  - childcare hours
  - enrol my 6 year old in the club
  - nanny for saturday
  - where do i drop off the children
  - what ages does daycare take
  - book a sitter from 7
  - children's camp signup
  - look after my son for two hours
  answer: The kids club minds children from 9 to 9.
- key: shows
  questions:
  - what's on tonight
  - any live music
  - when is the fire show
  - evening entertainment schedule
  - who's performing saturday
  - is there a dj later
  - any comedy at the resort
  - tonight's show please
  - when do the dancers perform
  - this week's concerts at the hotel
  answer: Tonight's entertainment starts at 8 in the amphitheatre.
- key: bill
  questions:
  - show my bill
  - how much do i owe
  - current balance for 623
  - list charges to my room
  - can i see my folio
  - running total please
  - itemise my account
  - i'd like to review our spending
  - total due at present
  - check my room balance
  answer: View your running bill under My Stay.
- key: dispute
  questions:
  - i was charged twice
  - this minibar charge isn't mine
  - my bill is wrong
  - dispute a fee
  - remove this mystery charge
  - there's an error on my folio
  - i don't recognise this item on my account
  - refund the duplicate payment
  - the rate is higher than agreed
  - contest tuesday's charge
  answer: Reception will investigate any incorrect charge.
- key: payment
  questions:
  - do you take amex
  - can i pay cash
  - accepted payment methods
  - can i settle by bank transfer
  - is paypal an option
  - pay with a debit card
  - how can i pay
  - is mastercard fine
  - do you do contactless
  - ways to settle the bill
  answer: We accept cash, major cards and mobile wallets.
- key: currency
  questions:
  - where can i exchange money
  - change 200 euros
  - what's your dollar rate
  - is there a bureau de change
  - swap foreign notes
  - currency exchange hours
  - do you buy canadian dollars
  - commission on changing money
  - i need local currency
  - today's exchange rate
  answer: Reception exchanges major currencies.
- key: checkout_time
  questions:
  - what time is checkout
  - when must we leave the room
  - is checkout at 10 or 11
  - standard departure time
  - when do i vacate
  - usual check out hour
  - remind me of checkout time
  - is noon the normal checkout
  - check-out is when
  - official time to leave
  answer: Standard checkout is at 11.
- key: late_checkout
  questions:
  - can i get a late checkout
  - keep the room until 2
  - extend checkout by two hours
  - fee for checking out late
  - push my checkout to 1
  - late departure for 818
  - need extra hours before vacating
  - afternoon checkout please
  - delay our checkout
  - can't be out by 11, need longer
  answer: Late checkout until 3 costs 40.
- key: extend
  questions:
  - add another night
  - extend our stay to friday
  - can we stay through the weekend
  - book an extra night in 240
  - prolong my reservation
  - is our villa free for another week
  - stay a few days longer
  - tack on three nights
  - lengthen my booking
  - one more night for kim
  answer: Reception can add nights subject to availability.
- key: room_move
  questions:
  - i want a different room
  - upgrade us to a suite
  - move me to a higher floor
  - can we switch rooms
  - relocate us near the lift
  - change to a twin room
  - are upgrades available
  - transfer me out of 105
  - trade for one with a balcony
  - room change please
  answer: Reception can arrange a different room.
- key: luggage
  questions:
  - can you store our bags
  - send a porter
  - where can i leave luggage
  - bellboy to 333
  - bring our cases down
  - is there a baggage room
  - carry my bags upstairs
  - luggage trolley please
  - keep my suitcase for the day
  - collect our baggage at 10
  answer: The bell desk carries and stores luggage.
- key: lost
  questions:
  - i lost my sunglasses
  - where's lost and found
  - left my phone by the pool
  - my ring is missing
  - did you find a teddy bear
  - forgot my jacket in the restaurant
  - report a lost item
  - misplaced my passport
  - my earbuds have vanished
  - check lost property for a hat
  answer: Lost property is held at reception.
- key: doctor
  questions:
  - i need a doctor
  - is there a nurse on site
  - first aid please
  - i cut my foot badly
  - nearest clinic
  - send a medic to 126
  - i feel really ill
  - my wife fainted
  - medical help
  - can a physician visit
  answer: Dial 9 for the resort's medical team.
- key: weather
  questions:
  - what's the weather today
  - will it rain tomorrow
  - forecast for the weekend
  - how hot is it outside
  - is it going to be sunny
  - how windy will it get
  - outdoor temperature now
  - uv index today
  - is thursday looking dry
  - weather at 3pm
  answer: The local forecast is on the lobby screen.
- key: sights
  questions:
  - what should we see nearby
  - best local attractions
  - any good museums
  - sightseeing ideas
  - historic places around here
  - must see landmarks
  - recommend a scenic viewpoint
  - things to explore in the area
  - top sights within an hour
  - any ruins to visit
  answer: The old fort and waterfall are our top local sights.
- key: shopping
  questions:
  - where can i buy souvenirs
  - nearest shopping mall
  - is there a supermarket close by
  - good boutiques in town
  - local craft market
  - any shops in walking distance
  - where to go clothes shopping
  - is there a gift shop
  - closest convenience store
  - outlet stores nearby
  answer: The market and mall are on Harbour Street.
- key: greeting
  questions:
  - hello
  - hi there
  - good morning
  - evening
  - howdy
  - greetings
  - yo
  - hello, it's sam in 12
  - morning all
  - hey assistant
  answer: Hello and welcome to the resort.
- key: thanks
  questions:
  - thank you
  - thanks a lot
  - much appreciated
  - cheers for that
  - many thanks
  - you're a star
  - thx
  - i appreciate your help
  - very kind of you
  - thanks a million
  answer: You are very welcome.
- key: identity
  questions:
  - are you a robot
  - who am i talking to
  - what's your name
  - are you human
  - what are you exactly
  - introduce yourself
  - is this automated
  - tell me about yourself
  - bot or person
  - who is this
  answer: I am the resort's automated assistant.
