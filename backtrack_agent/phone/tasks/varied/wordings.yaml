# The wordings of the varied tasks, one a line. Of a template's lines the last two are for the test split, the one
# before them is for validation, and the rest are for training. Add new ones at the top.
#
#   [a|b]    any one of these
#   <a|b>    a if the first step's value is true, else b
#   {name}   a value of the first step's record; {name2} is the second step's. Besides there are {value}, {on} (on or
#            off), {enable} (or disable), {time} and {setting}, which comes from the table below
#
# A line that starts in lower case is an order, and may be wrapped in "please" or "can you". With ", then " in it, the
# steps must be done in order.
settings:
  wifi: "[Wi-Fi|Wi-Fi|wifi|WiFi]"
  mobile_data: "[mobile data|Mobile data|cellular data]"
  airplane_mode: "[airplane mode|Airplane mode|flight mode]"
  bluetooth: "[Bluetooth|bluetooth]"
  do_not_disturb: "[Do Not Disturb|do not disturb]"
  battery_saver: "[Battery Saver|battery saver|power saving]"
  battery_percentage: "[the battery percentage|battery percentage]"
  location: "[location|Location|location services]"
  auto_rotate: "[auto-rotate|screen rotation]"
  adaptive_brightness: "[adaptive brightness|automatic brightness]"
  touch_sounds: "[touch sounds|tap sounds]"
  captions: "[captions|subtitles]"
  dark_theme: "[dark theme|the dark theme|Dark theme|dark mode|night mode]"
  media_volume: media volume
  ring_volume: ring volume
  alarm_volume: alarm volume
  font_size: "[font size|text size]"
  ringtone: ringtone
  spelling: spelling language
  phone: "[phone number|number]"
  email: "[email|email address]"

templates:
  toggle_setting: |
    [turn|switch] {on} {setting}
    [turn|switch] {setting} {on}
    {enable} {setting}[| on my phone| for me]
    [in Settings,|open Settings and] [turn|switch] {setting} {on}
    I [want|need] {setting} [|turned |switched ]{on}
    make sure {setting} is [{on}|<enabled|disabled>]
    [set|toggle] {setting} [to |]{on}
    <start|stop> using {setting}
    [check that|see to it that] {setting} ends up {on}
    My phone should have {setting} {on}
    [flip|put] {setting} {on} [now|in the settings]
    I'd like {setting} to be <enabled|disabled>
  toggle_two_settings: |
    [turn|switch] {on} {setting} and [turn|switch] {on2} {setting2}
    [turn|switch] {setting} {on}, then [turn|switch] {setting2} {on2}
    {enable} {setting} and {enable2} {setting2}
    I [want|need] {setting} {on} and {setting2} {on2}
    first turn {on} {setting}, then {enable2} {setting2}
    in Settings, {enable} {setting} and also turn {setting2} {on2}
    set {setting} to {on}, and {setting2} to {on2}
    Two things: {enable} {setting}, then turn {on2} {setting2}
  dark_theme: |
    [turn|switch] {on} {setting}
    [turn|switch] {setting} {on}
    {enable} {setting}
    I [want|need] {setting} {on}
    make sure {setting} is [{on}|<enabled|disabled>]
    <use|stop using> {setting}
    go to the display settings and {enable} {setting}
    My phone should have {setting} {on}
    get {setting} switched {on}
  font_size: |
    [set|change] the {setting} to {value}
    change the display's {setting} to {value}
    I [want|need] the {setting} [to be|at] {value}
    [use|pick|choose] {value} as the {setting}
    make the {setting} {value}
    in Settings, select the {value} {setting}
    The {setting} should be {value}
    switch my phone over to the {value} {setting}
  screen_timeout: |
    [set|change] the screen timeout to {value}
    make the display time out after {value}
    I want the screen to [sleep|turn off|lock] after {value}
    [use|pick] {value} as the screen timeout
    in Settings, put the display timeout at {value}
    have the screen time out in {value}
    The screen timeout should be {value}
    let my display go to sleep after {value} of inactivity
  ringtone: |
    [change|set] [the|my] ringtone to {value}
    [use|pick|choose] {value} as the phone ringtone
    I want {value} [as|for] my ringtone
    make {value} the ringtone
    in Settings, select the ringtone {value}
    switch to the {value} ringtone
    My ringtone should be {value}
    have calls ring with the {value} ringtone
  volume: |
    [set|change|adjust] the {setting} to {value}
    in Settings, put the {setting} at {value}
    I [want|need] the {setting} at {value}
    make the {setting} {value}
    make sure my {setting} is [at |]{value}
    move the {setting} to level {value}
    The {setting} should be {value}
    bring my phone's {setting} to {value}
  rename_device: |
    [change|set] the device name to "{value}"
    rename [this|my] phone to "{value}"
    I want my phone to be [called|named] "{value}"
    use "{value}" as the device name
    in Settings, name this device "{value}"
    make "{value}" the name of this phone
    The device name should be "{value}"
    give my phone the name "{value}"
  hotspot_password: |
    [set|change] the hotspot password to "{value}"
    change my hotspot's password to "{value}"
    use "{value}" as the password [for|of] the hotspot
    I want the hotspot password to be "{value}"
    in Settings, make "{value}" the hotspot password
    update the password of my hotspot to "{value}"
    My hotspot needs a new password: "{value}"
    protect the hotspot with the password "{value}"
  app_notifications: |
    in Settings, turn {on} notifications for {name}
    switch app notifications {on} for {name} in Settings
    {enable} notifications [from|for] the {name} app
    <allow|block> notifications from [the {name} app|{name}]
    I want the {name} app's notifications {on}
    make sure notifications for {name} are {on}
    Notifications from the {name} app should be {on}
    go to the notification settings and turn {name} {on}
  ask_build_number: |
    What is [this|my] phone's build number?
    find the build number in Settings and tell me
    Which build [is installed|does this phone run]?
    look up the build number
    I need the build number of this device
    tell me the build number
    What does Settings give as the build number?
    read me my phone's build number
  toggle_alarm: |
    [turn|switch] {on} the {time} alarm
    switch {on} my {label} alarm at {time}
    {enable} [the|my] {time} alarm
    turn the [{time}|{label}] alarm {on}
    I want the alarm at {time} {on}
    make sure my {time} alarm is {on}
    in Clock, {enable} the alarm for {time}
    My {time} alarm should be {on}
    get the alarm that rings at {time} switched {on}
  add_alarm: |
    set an alarm for {time} labelled "{label}"
    add a {time} alarm [called|named] "{label}"
    create a new alarm "{label}" [at|for] {time}
    I need a new alarm at {time} with the label "{label}"
    in Clock, make an alarm named "{label}" for {time}
    add an alarm for {time} and call it "{label}"
    New alarm: {time}, label "{label}"
    put in an alarm called "{label}" that rings at {time}
  repeat_alarm: |
    set the {label} alarm's repeat to {value}
    change Repeat to {value} on my {label} alarm
    make [the|my] {label} alarm repeat {value}
    I want the repeat of the {label} alarm set to {value}
    in Clock, choose {value} as the repeat for the {label} alarm
    edit the {label} alarm so that Repeat is {value}
    The repeat of my {label} alarm should be {value}
    switch the alarm {label} to repeat {value}
  add_city: |
    add {name} to [the|my] world clock
    show {name} on my world clock
    I want {name} [in|on] the world clock
    in Clock, add the city {name}
    put {name} among my world clock cities
    make sure the world clock has {name}
    The world clock should list {name}
    include the city of {name} in my world clock
  snooze_length: |
    set the snooze length to {value} in Clock
    make the Clock app snooze for {value}
    I want alarms to snooze for {value}
    use {value} as the snooze length
    in Clock, choose a snooze of {value}
    change the snooze time to {value}
    The snooze length in Clock should be {value}
    have my Clock snooze last {value}
  rename_file: |
    rename {name} in {folder} to "{value}"
    in the {folder} folder, rename the file {name} to "{value}"
    change the name of the file {name} in {folder} to "{value}"
    I want the file {name} in {folder} to be called "{value}"
    in Files, open {folder} and rename {name} to "{value}"
    call the file {name} in {folder} "{value}" instead
    The file {name} in {folder} should be named "{value}"
    give {name} in my {folder} folder the new name "{value}"
  move_file: |
    move {name} from {folder} to {value}
    The file {name} is in {folder}. Move it to {value}
    take the file {name} out of {folder} and put it in {value}
    I want the file {name} moved from {folder} to {value}
    in Files, move {name} from {folder} into {value}
    shift the file {name} in {folder} over to {value}
    The file {name} should go from {folder} to {value}
    transfer {name} out of the {folder} folder into {value}
  delete_file: |
    delete {name} from {folder}
    in the {folder} folder, delete the file {name}
    remove the file {name} from {folder}
    I want the file {name} in {folder} deleted
    in Files, open {folder} and delete {name}
    erase the file {name} in {folder}
    The file {name} in {folder} should be deleted
    get rid of {name} in my {folder} folder
  star_file: |
    star the file {name} in {folder}
    mark {name} in the {folder} folder as starred
    add a star to the file {name} in {folder}
    I want the file {name} in {folder} starred
    in Files, open {folder} and star {name}
    make sure the file {name} in {folder} is starred
    The file {name} in {folder} should be starred
    put a star on {name} in my {folder} folder
  add_contact: |
    add a contact named "{name}" with the number "{phone}"
    save "{name}" to my contacts, phone "{phone}"
    create a new contact [for|called] "{name}" with phone number "{phone}"
    I need a new contact: "{name}", "{phone}"
    in Contacts, add the number "{phone}" under the new name "{name}"
    make a contact "{name}" whose number is "{phone}"
    New contact: name "{name}", phone "{phone}"
    store "{phone}" as a new contact called "{name}"
  change_number: |
    change {name}'s phone number to "{value}"
    {name} has a new number, "{value}". Update the contact
    [set|update] the number of the contact {name} to "{value}"
    in Contacts, give {name} the number "{value}"
    use "{value}" as the phone number for {name}
    edit {name} so that the phone is "{value}"
    The phone number of {name} should now be "{value}"
    replace the number I have for {name} with "{value}"
  favorite_contact: |
    add {name} to my favorite contacts
    in Contacts, make {name} a favorite
    [star|favorite] the contact {name}
    I want {name} [in|among] my favorites
    mark {name} as a favorite[| contact]
    make sure {name} is in my favorite contacts
    {name} should be one of my favorite contacts
    put the contact {name} on my favorites list
  group_contact: |
    put the contact {name} in the {value} group
    change {name}'s contact group to {value}
    move the contact {name} to {value}
    I want {name} in the contact group {value}
    in Contacts, set the group of {name} to {value}
    make {value} the group of the contact {name}
    The contact {name} should be in the group {value}
    file my contact {name} under the {value} group
  delete_contact: |
    [delete|remove|erase] the contact {name}
    [remove|delete] {name} from my contacts
    I want the contact {name} [deleted|gone]
    in Contacts, delete {name}
    find {name} in Contacts and remove the entry
    drop {name} from my contact list
    The contact {name} should be deleted
    get rid of {name} in my contacts
  ask_company: |
    Which company does my contact {name} work for?
    Look in Contacts: what is {name}'s company?
    Where does {name} work?
    [find|look up] the company of the contact {name}
    I need to know {name}'s company
    tell me what company {name} is with
    What company is listed for {name}?
    check my contacts for the name of {name}'s employer
  reply: |
    reply "{message}" to {recipient}
    send {recipient} the message "{message}"
    [text|message] {recipient} [saying |]"{message}"
    in Messages, write "{message}" to {recipient}
    I want to tell {recipient} "{message}" by text
    answer {recipient} with "{message}"
    A text for {recipient}: "{message}"
    open my chat with {recipient} and send "{message}"
  new_message: |
    text "{message}" to "{recipient}"
    start a chat with "{recipient}" and send "{message}"
    send [a new message|an SMS] to "{recipient}" saying "{message}"
    in Messages, write "{message}" to the number "{recipient}"
    message the number "{recipient}" with "{message}"
    compose a text to "{recipient}" that says "{message}"
    New message to "{recipient}": "{message}"
    get the words "{message}" texted to the number "{recipient}"
  archive_conversation: |
    archive the conversation with {name}
    in Messages, archive my chat with {name}
    move my [messages|chat] with {name} to the archive
    I want the conversation with {name} archived
    archive {name}'s [thread|messages]
    put the chat with {name} in the archive
    My conversation with {name} should be archived
    send the message thread with {name} to the archive
  mute_conversation: |
    mute the conversation with {name}
    in Messages, mute notifications from {name}
    silence my chat with {name}
    I want the conversation with {name} muted
    mute {name}'s messages
    make sure the chat with {name} is muted
    My conversation with {name} should be muted
    put the message thread with {name} on mute
  share_email: |
    look up {name}'s email in Contacts and text just the address to {recipient2}
    send {recipient2} a message with only the email address of my contact {name}
    find the email of the contact {name}, and message it to {recipient2} with nothing else
    {recipient2} needs {name}'s email. Text only the address
    text {recipient2} just the email that Contacts has for {name}
    get {name}'s email address from Contacts and send only that to {recipient2}
    pass the email of my contact {name} on to {recipient2} by text, the address alone
    check Contacts for {name}'s email and message {recipient2} nothing but the address
  add_note: |
    create a note titled "{title}" that says "{body}"
    write a new note with the title "{title}" and the text "{body}"
    [add|make] a note [called|named] "{title}" [containing|with] "{body}"
    in Notes, put "{body}" in a new note named "{title}"
    I need a new note "{title}" saying "{body}"
    start a note headed "{title}" and write "{body}" in it
    New note: title "{title}", text "{body}"
    jot down "{body}" in a fresh note called "{title}"
  add_empty_note: |
    [create|add|make] a note [called|named|titled] "{title}"
    [create|start] a new note with the title "{title}"
    in Notes, add an empty note "{title}"
    I need a new note named "{title}"
    write a new note and call it "{title}"
    make a blank note headed "{title}"
    New note, title "{title}"
    begin a fresh note under the name "{title}"
  pin_note: |
    pin [the|my] {title} note
    in Notes, pin {title} to the top
    I want the note {title} pinned
    pin the note [called|titled] {title}
    make sure my {title} note is pinned
    keep the {title} note pinned at the top
    The note {title} should be pinned
    put a pin on my note about {title}
  color_note: |
    [change|set] the color of the {title} note to {value}
    make my {title} note {value}
    color the note {title} {value}
    I want the {title} note [in|to be] {value}
    in Notes, choose {value} as the color for {title}
    give the note {title} the color {value}
    The color of my {title} note should be {value}
    switch the note called {title} to the color {value}
  restore_note: |
    restore the {title} note from the archive
    take my {title} note out of the archive
    unarchive the note {title}
    I want the archived note {title} back
    in Notes, restore {title}
    move the {title} note back from the archive
    My archived {title} note should be restored
    bring the note {title} back out of the archive
  add_event: |
    add an event "{title}" on {day} at {hour}:00
    put "{title}" in my calendar for {day}, {hour}:00
    create a calendar event called "{title}" for {hour}:00 on {day}
    I need a new event "{title}" on {day} at {hour}:00
    in Calendar, schedule "{title}" for {day} at {hour}:00
    book "{title}" into the calendar, {day} {hour}:00
    New calendar event: "{title}", {day}, {hour}:00
    enter an event named "{title}" in my calendar at {hour}:00 on {day}
  move_event: |
    move the {title} event to {value}
    in Calendar, reschedule {title} to {value}
    change the day of the event {title} to {value}
    I want the {title} event on {value}
    put {title} on {value} in my calendar
    make {value} the day of the {title} event
    The {title} event in my calendar should be on {value}
    shift my calendar event {title} to {value}
  delete_event: |
    delete the {title} event
    remove {title} from my calendar
    cancel the event {title}
    I want the {title} event deleted
    in Calendar, delete {title}
    erase the calendar entry {title}
    The {title} event in my calendar should be deleted
    get rid of the calendar event {title}
  ask_event_place: |
    Where is the {title} event in my calendar?
    Check Calendar: what is the location of {title}?
    find the location of the event {title}
    Where does the {title} event take place?
    I need the place of {title} from my calendar
    tell me where the {title} event is
    What location does my calendar give for {title}?
    check the calendar for the venue of {title}
  add_todo: |
    [add|create] the task "{title}"
    put "{title}" on my list in Tasks
    add "{title}" to my [to-do list|tasks]
    I need a new task [called|named] "{title}"
    in Tasks, make a new to-do "{title}"
    write down "{title}" as a task
    New task: "{title}"
    enter a task that says "{title}"
  complete_todo: |
    mark the task {title} as [done|completed]
    in Tasks, tick off {title}
    [complete|check off] the task {title}
    I have finished the task {title}. Mark it
    set {title} to done in my to-do list
    tick the box for {title} in my tasks
    The task {title} should be marked as done
    cross {title} off my task list
  prioritize_todo: |
    [set|change] the priority of the task {title} to {value}
    in Tasks, give {title} {value} priority
    make the task {title} {value} priority
    I want {value} priority [on|for] the task {title}
    mark the to-do {title} as {value} priority
    choose {value} as the priority for my task {title}
    The priority of the task {title} should be {value}
    put my task {title} at {value} priority
  note_event_place: |
    find the location of {title} in Calendar and make it the text of a new note titled "{title2}"
    create a note "{title2}" that holds only the location of my {title} event
    copy the place of the event {title} into a new note called "{title2}"
    I need a note "{title2}" with just the location of the {title} event
    look up where the {title} event is and write only that in a new note "{title2}"
    make a note named "{title2}" whose text is the location of the event {title}
    check Calendar for the location of {title} and save it alone in a new note "{title2}"
    start a note called "{title2}" containing nothing but the place of my {title} event
  focus_time: |
    turn {on} {setting}, then add the task "{title2}"
    switch {setting} {on} and put "{title2}" in Tasks
    {enable} {setting} and create a task [called|named] "{title2}"
    I want {setting} {on} and a new task "{title2}"
    first {enable} {setting}, then add "{title2}" to my tasks
    set {setting} to {on}, and also add the to-do "{title2}"
    Two things: turn {setting} {on}, then make a task "{title2}"
    get {setting} switched {on} and enter the task "{title2}"
  add_to_cart: |
    add the {name} to my shopping cart
    in Shop, put one {name} in the cart
    I want the {name} in my [cart|basket]
    find the {name} in Shop and add it to the cart
    put the {name} in my basket
    place one {name} in my Shop cart
    My shopping cart should have one {name} in it
    drop the {name} into the cart in Shop
  wish_for_product: |
    add the {name} to my wishlist in Shop
    save the {name} to my Shop wishlist
    I want the {name} on my wishlist
    in Shop, wishlist the {name}
    put the {name} on the wishlist
    make sure my wishlist has the {name}
    My Shop wishlist should include the {name}
    keep the {name} on my wishlist in Shop
  buy_product: |
    buy the {name} with {delivery2} delivery
    order one {name} from Shop, {delivery2} delivery
    purchase the {name} and [choose|pick] {delivery2} delivery
    I want to buy the {name}, with {delivery2} shipping
    in Shop, place an order for the {name} using {delivery2} delivery
    get me one {name} from Shop by {delivery2} delivery
    Shop order: one {name}, {delivery2} delivery
    use {delivery2} delivery to order the {name}
  change_address: |
    change my delivery address in Shop to "{value}"
    in my Shop account, set the address to "{value}"
    update the [shipping|delivery] address to "{value}"
    I want Shop to deliver to "{value}" from now on
    use "{value}" as my address in Shop
    make "{value}" my delivery address
    My delivery address in Shop should be "{value}"
    replace the address in my Shop account with "{value}"
  transfer_money: |
    transfer ${amount} to {payee}. My PIN is {PIN}
    in Bank, send {payee} ${amount} using PIN {PIN}
    [pay|wire] {payee} ${amount} with the PIN {PIN}
    My PIN is {PIN}. Send ${amount} to {payee}
    make a bank transfer of ${amount} to {payee}, PIN {PIN}
    move ${amount} from my account to {payee}; the PIN is {PIN}
    {payee} should get ${amount} by transfer. Use PIN {PIN}
    use my PIN {PIN} to transfer ${amount} to {payee}
  pay_bill: |
    pay [the|my] {bill} bill
    in Bank, settle my {bill} bill
    I want to pay the bill for {bill}
    make the payment for the {bill} bill
    open my bills and pay {bill}
    clear the {bill} bill in Bank
    My {bill} bill should be paid now
    take care of paying the {bill} bill
  freeze_card: |
    <freeze|unfreeze> my [bank |]card
    in Bank, turn {on} the card freeze
    <lock|unlock> [my|the] bank card
    I want my card <frozen|unfrozen>
    {enable} the freeze on my card
    make sure my bank card is <frozen|not frozen>
    My bank card should be <frozen|unfrozen>
    go to my card in Bank and <freeze|unfreeze> it
  card_limit: |
    set my card's daily limit to ${value}
    in Bank, change the daily card limit to ${value}
    I want a daily limit of ${value} on my card
    make the card limit ${value}[| a day]
    adjust my daily spending limit to ${value}
    limit my bank card to ${value} per day
    The daily limit of my card should be ${value}
    put the limit on my bank card at ${value}
  ask_card_expiry: |
    When does my bank card expire?
    find my card's expiry date in Bank
    What is the [expiry|expiration] date of my card?
    look up when my card expires
    I need the expiry date of my bank card
    tell me my card's expiration date
    Until when is my bank card valid?
    check Bank for the date my card expires
  share_price: |
    find the price of the {name} in Shop and text it to {recipient2}, just as it is shown
    message {recipient2} only the price that Shop shows for the {name}, with its $ sign
    look up what the {name} costs in Shop and send {recipient2} just that, with the $
    {recipient2} wants the Shop price of the {name}. Text only the price as shown
    text {recipient2} just the price of the {name} in Shop, $ included
    get the price of the {name} from Shop and send only that to {recipient2}, with the $
    pass the Shop price of the {name} on to {recipient2} by text, exactly as shown
    check Shop for the price of the {name} and message {recipient2} nothing but that, with its $
  ask_switch: |
    Is {setting} [|turned |switched ]{on}?
    Is {setting} <enabled|disabled>[| on my phone]?
    [check|find out] whether {setting} is {on}
    Do I have {setting} {on}?
    tell me if {setting} is {on}
    I wonder whether {setting} is {on}. Is it?
    Does my phone have {setting} {on} right now?
    let me know if {setting} is currently {on}
  ask_setting: |
    What is [the|my] {setting}[| set to]?
    Which {setting} [is set|do I have]?
    [find|look up] the current {setting}
    tell me [the|my] {setting}
    I need to know the {setting} of this phone
    What does Settings show for the {setting}?
    What {setting} is my phone using?
    check the settings and let me know the {setting}
  ask_contact: |
    What is {name}'s {setting}?
    [find|look up] the {setting} of [the contact |]{name}
    tell me {name}'s {setting}
    I need the {setting} of {name}
    Which {setting} do I have for {name}?
    give me the {setting} saved for {name}
    What {setting} is listed for {name}?
    check my contacts for {name}'s {setting}
  ask_price: |
    How much [is|does Shop charge for] the {name}?
    What is the price of the {name}[| in Shop]?
    [find|look up] the price of the {name}
    tell me what the {name} costs
    I need the Shop price of the {name}
    What does the {name} cost?
    What would I pay for the {name} in Shop?
    check Shop for the cost of the {name}
  ask_bill: |
    How much is [my|the] {name} bill?
    What do I owe [for|on the bill for] {name}?
    [find|look up] the amount of the {name} bill
    tell me how much the {name} bill is
    I need the amount due on my {name} bill
    What is due for the {name} bill?
    What does my {name} bill come to?
    check Bank for the size of my {name} bill
  open_app: |
    open [{app}|the {app} app]
    [launch|start] [{app}|the {app} app]
    go to {app}
    I want to see the {app} app
    show me {app}
    switch to the {app} app
    bring up {app}
    take me to the {app} app
