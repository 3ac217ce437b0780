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
    <activate|deactivate> {setting}[| on this phone| in Settings| right away| for now]
    <switch|shut> {setting} {on}[| on this device| straight away]
    [get|have] {setting} [turned|switched|toggled] {on}
    [I'd like|I would like|I'd prefer|I'd rather have] {setting} [{on}|turned {on}|switched {on}]
    [I'd like|I want|I need|I wish] to {enable} {setting}[| on my phone| today]
    [I think|I reckon|For now,|From now on,] {setting} [should|must|has to|ought to] be {on}
    [Right now|Today|On this phone,] {setting} needs to be <enabled|disabled>
    [ensure|be sure|make certain] that {setting} [is|gets] <activated|deactivated>
    [go to|head into|pop into|go into] [Settings|the phone's settings] and {enable} {setting}
    [find|locate|look for] {setting} in Settings and [turn|switch|flip] it {on}
    [move|slide|flip|set] the [switch|toggle] for {setting} to {on}
    [change|switch|set] {setting} to <enabled|disabled>
    [I'm heading out|I'm about to board|It's getting late|I'm at work], so [turn|switch] {setting} {on}
    {enable} {setting}, [I'm in a hurry|my hands are full|I can never find it|I keep forgetting to]
    [Would you mind|How about|Do you mind] [turning|switching] {setting} {on}?
    [Settings|Quick one|Phone settings|Next job]: {setting} {on}
    [It would be great|It'd help|I'd be grateful] if {setting} [were|could be] [turned|switched] {on}
    [Can|Could|May] I [have|get] {setting} [{on}|switched {on}|turned {on}]?
    [Time to|Let's|Go ahead and|Help me] [turn|switch] {on} {setting}
    [My phone|This phone|The device] [should|needs to|ought to] have {setting} <active|inactive>
    I <want|no longer want> to [use|be using|have] {setting}[| on this phone]
    If {setting} is <off|on>, [turn|switch|flip] it {on}
    [make|have] [my phone|the phone|this device] <start|quit> using {setting}
    <fire up|kill> {setting}[| for me| now]
    [About|As for|Regarding] {setting}: [turn it {on}|I want it {on}|{enable} it]
    [When you're done|By the end|In the end], {setting} should [be|show as] {on}
    I <need|don't need> {setting} [right now|today|at the moment], so [{enable} it|switch it {on}|put it {on}]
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
    <activate|deactivate> {setting} and [turn|switch] {setting2} {on2}
    [flip|put|toggle] {setting} {on} and {setting2} {on2}
    [get|have] {setting} [turned|switched] {on} and {setting2} [turned|switched] {on2}
    [make sure|ensure|see to it that] {setting} is {on} and {setting2} is {on2}
    [I'd like|I would like|I'd prefer] {setting} [turned|switched] {on} and {setting2} [turned|switched] {on2}
    [Two things|Two changes|Settings|Quick job]: {setting} {on}[,| and] {setting2} {on2}
    [in Settings,|go to Settings and|open Settings and] {enable} {setting} and [also |]{enable2} {setting2}
    [I think|For now,|Today] {setting} [should|must|needs to] be {on} and {setting2} [should|must] be {on2}
    [I'm heading out|I'm off to bed|I'm travelling today], so turn {setting} {on} and {setting2} {on2}
    {enable} {setting} and switch {setting2} {on2}, [I'm in a rush|my hands are full|I can't find them]
    [Would you mind|How about] [turning|switching] {setting} {on} and {setting2} {on2}?
    [Can|Could] I [have|get] {setting} {on} and {setting2} {on2}?
    [turn|switch] {setting} {on}. [Also|Plus|While you're there], {enable2} {setting2}
    [My phone|This device] [should|needs to] [have|end up with] {setting} {on} and {setting2} {on2}
    [I'd like|I want|I need] to {enable} {setting} [and|and also|and to] {enable2} {setting2}
    <start|stop> using {setting}, and [turn|switch] {on2} {setting2} [too|as well]
    [Besides|As well as|Along with] turning {setting} {on}, [turn|switch|put] {setting2} {on2}
    [It would help|It'd be great] if {setting} were {on} and {setting2} were {on2}
    [flip|slide|move] the [switch|toggle] for {setting} to {on} and the one for {setting2} to {on2}
    {enable} {setting}, then {enable2} {setting2}[| afterwards| as well]
    <activate|deactivate> {setting} first, then [turn|switch|flip] {setting2} {on2}
    [start|begin] by [turning|switching] {setting} {on}, then [turn|switch] {on2} {setting2}
    [I want|I need|I'd like] {setting} {on} first, then {setting2} {on2}
    [In this order|One after the other|Step by step]: {setting} {on}, then {setting2} {on2}
    [go to|open|head into] Settings and put {setting} {on}, then put {setting2} {on2}
    [make sure|ensure] {setting} is <enabled|disabled>, then [set|toggle] {setting2} to {on2}
    [get|have] {setting} switched {on}, then [after that|next|once that's done] {enable2} {setting2}
    [turn|switch] {on} {setting} and [turn|switch] {on2} {setting2}
    [turn|switch] {setting} {on}, then [turn|switch] {setting2} {on2}
    {enable} {setting} and {enable2} {setting2}
    I [want|need] {setting} {on} and {setting2} {on2}
    first turn {on} {setting}, then {enable2} {setting2}
    in Settings, {enable} {setting} and also turn {setting2} {on2}
    set {setting} to {on}, and {setting2} to {on2}
    Two things: {enable} {setting}, then turn {on2} {setting2}
  dark_theme: |
    <activate|deactivate> {setting}[| on my phone| in Settings| for me]
    [switch|change|move] [my phone|the display|the screen] <to|out of> {setting}
    <put|take> [my phone|the screen|this device] <in|out of> {setting}
    [flip|put|toggle|set] {setting} {on}[| now| for me]
    [I'd like|I would prefer|I'd rather have] {setting} [{on}|turned {on}|switched {on}]
    [I think|From now on,|For tonight,] {setting} [should|must|needs to] be <enabled|disabled>
    [My eyes are tired|The screen is hard to read|I fancy a change], so [turn|switch] {on} {setting}
    {enable} {setting}, [it's easier to read that way|I like that look better|my eyes hurt]
    <apply|get rid of> {setting}[| on this phone| for me]
    <enter|exit> {setting}[| now| on my phone]
    [Would you mind|How about] [turning|switching] {setting} {on}?
    [Display|Settings|Quick one]: {setting} {on}
    I <want|no longer want> [my phone|the screen|the display] [in|using|to use] {setting}
    [Can|Could] I [have|get] {setting} [{on}|switched {on}]?
    [ensure|see to it|make certain] that {setting} is <active|inactive>
    [Let's|Time to|I'd like to] <go with|ditch> {setting}
    If {setting} is <off|on>, [turn|switch|flip] it {on}
    [The screen|My phone|The display] should <be|not be> [in|using] {setting}
    [find|look for] {setting} in Settings and [get it turned|switch it|set it to] {on}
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
    [switch|adjust|update|put] [the|my] {setting} to {value}[| in Settings| on this phone]
    [select|go with|apply] {value} for [the|my] {setting}
    [I'd like|I would prefer|I'd rather have] [the|my] {setting} [set to|changed to|on] {value}
    {value} is the {setting} I [want|need|would like][|. Set it]
    [Settings|Display|Quick change]: {setting} [to |]{value}
    [go to|open|head into] Settings and [choose|select|pick] {value} under {setting}
    [My eyes are tired|I got new glasses|Reading is awkward], so set the {setting} to {value}
    change my {setting} to {value}, [it's easier to read|it suits me better|I don't like this one]
    [make sure|ensure|see that] [the|my] {setting} is [set to |]{value}
    [Can|Could] I [have|get] the {value} {setting}[| on this phone]?
    [Would you mind|How about] [setting|changing|switching] the {setting} to {value}?
    [switch to|change to|move to|give me] the {value} {setting}
    [have|make] [my phone|the screen] [show|display] [text|everything] in the {value} {setting}
    [For|As for] the {setting}, [I'd like|let's go with|pick] {value}
    [get|have] the {setting} [changed|switched|adjusted] to {value}
    [set|change] the {setting} to {value}
    change the display's {setting} to {value}
    I [want|need] the {setting} [to be|at] {value}
    [use|pick|choose] {value} as the {setting}
    make the {setting} {value}
    in Settings, select the {value} {setting}
    The {setting} should be {value}
    switch my phone over to the {value} {setting}
  screen_timeout: |
    [adjust|update|switch] [the|my] [screen|display] timeout to {value}
    [have|make|let] the [screen|display] [go dark|switch off|go to sleep] after {value}[| of inactivity| without use]
    [The|My] [screen|display] [should|must|needs to] [time out|shut off|sleep] after {value}
    After {value} [of inactivity|of no use|without a touch], [the screen|my display] should [turn off|go dark|sleep]
    [I'd like|I would prefer|I need] a [screen|display] timeout of {value}
    [Screen|Display] timeout[: | to ]{value}[|, thanks]
    [go to|open|head into] Settings and [choose|select|pick] {value} for the screen timeout
    [I read slowly|I'm following a recipe|It's been bugging me], so set the screen timeout to {value}
    set the [screen|display] to [sleep|time out|turn off] after {value}, [that suits me better|the current time annoys me]
    [make sure|ensure] [the|my] screen timeout is [set to |]{value}
    keep the [screen|display] [on|awake|lit] for {value} before it [times out|sleeps|turns off]
    [Would you mind|How about] [setting|changing] the [screen|display] timeout to {value}?
    make {value} the [time|delay|wait] before the screen [sleeps|turns off|times out]
    [Can|Could] the screen timeout be [set|changed|switched] to {value}?
    When I leave the phone [idle|alone|untouched] for {value}, the screen should [go off|sleep|time out]
    [change|set] how long the screen stays [on|awake] to {value}
    [set|change] the screen timeout to {value}
    make the display time out after {value}
    I want the screen to [sleep|turn off|lock] after {value}
    [use|pick] {value} as the screen timeout
    in Settings, put the display timeout at {value}
    have the screen time out in {value}
    The screen timeout should be {value}
    let my display go to sleep after {value} of inactivity
  ringtone: |
    [switch|update|swap] [the|my|the phone's] ringtone to {value}
    [have|make] [my|the] phone ring with {value}[| from now on]
    [I'd like|I would love|I'd prefer] {value} [as|to be] [my|the] ringtone
    [Ringtone|New ringtone|Phone ringtone]: {value}
    [go to|open|head into] [Settings|the sound settings] and [choose|pick|set] {value} as the ringtone
    [I'm bored of my ringtone|I keep missing my ringtone|My ringtone is annoying], so [change|switch] it to {value}
    set {value} as my ringtone, [I like it better|I need a change|it's easier to hear]
    When [someone calls|a call comes in|my phone rings], I want [to hear|it to play] the {value} ringtone
    [make sure|ensure] [my|the] ringtone is [set to |]{value}
    [Would you mind|How about] [using|setting] {value} as [my|the] ringtone?
    [Can|Could] my ringtone be [changed|switched|set] to {value}?
    [replace|swap] [my|the] current ringtone with {value}
    [Incoming calls|Calls|Phone calls] should ring with [{value}|the {value} tone]
    {value} is the ringtone I [want|would like]. [Set it|Select it|Switch to it]
    [change|set] [the|my] ringtone to {value}
    [use|pick|choose] {value} as the phone ringtone
    I want {value} [as|for] my ringtone
    make {value} the ringtone
    in Settings, select the ringtone {value}
    switch to the {value} ringtone
    My ringtone should be {value}
    have calls ring with the {value} ringtone
  volume: |
    [slide|drag|move] the {setting} [slider|bar|control] to {value}
    [I'd like|I would prefer|I'd rather have] [the|my] {setting} [at|on|set to] {value}
    [Sound|Settings|Quick one]: {setting} [to |at |]{value}
    [go to|open|head into] [Settings|the sound settings] and [set|change] the {setting} to {value}
    [I'm at the office|The baby is asleep|I'm on the train], so [set|put] the {setting} to {value}
    put my {setting} [on|at] {value}, [it's wrong at the moment|someone messed with it|that's how I like it]
    [use|pick|choose|select] [level |]{value} [for|as] the {setting}
    [Would you mind|How about] [setting|turning|adjusting] the {setting} to {value}?
    [Can|Could] I [have|get] the {setting} [at|on] [level |]{value}?
    [ensure|see to it|make certain] that the {setting} [ends up at|sits at|is on] {value}
    [get|have] [the|my] {setting} [set|changed|adjusted] to {value}
    Level {value} is [what I want|right|what I need] for the {setting}. [Set it|Change it]
    [For|As for] the {setting}, [go with|I'd like|make it] {value}
    [give me|switch to] {setting} [level |]{value}
    Whatever the {setting} is now, [make it|set it to|change it to] {value}
    [It would help|It'd be great] if [the|my] {setting} were [at|set to] {value}
    [update|dial|tune] the {setting} [level |]to {value}[| on this phone| for me]
    [Let's|Time to|I'd like to|I need to] [set|change] my {setting} to {value}
    [set|change|adjust] the {setting} to {value}
    in Settings, put the {setting} at {value}
    I [want|need] the {setting} at {value}
    make the {setting} {value}
    make sure my {setting} is [at |]{value}
    move the {setting} to level {value}
    The {setting} should be {value}
    bring my phone's {setting} to {value}
  rename_device: |
    [call|name] [this|my|the] [phone|device|handset] "{value}"[| from now on]
    [update|switch|edit] [my phone's|this device's|the phone's] name to "{value}"
    [My phone|This device|The phone] [should|must|needs to] be [called|named|renamed] "{value}"
    [I'd like|I would prefer] "{value}" as [my phone's|the device|this device's] name
    [Device name|New device name|New name for this phone]: "{value}"
    [go to|open|head into] Settings and [rename the device|change the device name] to "{value}"
    [We have two of these|I just got it|The old name is dull], so rename [the|my] phone "{value}"
    give [this phone|my device|the handset] the name "{value}"[|, it's easier to spot|, I like it better]
    [make sure|ensure] the device name [is|reads|says] "{value}"
    [Would you mind|How about] [renaming|calling|naming] [this|my] phone "{value}"?
    [Can|Could] [this device|my phone] be renamed [to |]"{value}"?
    [replace|overwrite] the [current |]device name with "{value}"
    [enter|type|put in] "{value}" [as|for] the [device|phone's] name[| in Settings]
    From now on, [this phone|my device] [goes by|is to be called] "{value}". [Rename it|Update its name]
    [get|have] [the|my] [phone|device] renamed to "{value}"
    [change|set] the device name to "{value}"
    rename [this|my] phone to "{value}"
    I want my phone to be [called|named] "{value}"
    use "{value}" as the device name
    in Settings, name this device "{value}"
    make "{value}" the name of this phone
    The device name should be "{value}"
    give my phone the name "{value}"
  hotspot_password: |
    [update|switch|reset] [the|my] [hotspot|Wi-Fi hotspot] password to "{value}"
    [My|The] hotspot password [should|must|needs to] be "{value}"
    [I'd like|I would prefer|I need] "{value}" as [my|the] hotspot['s|] password
    [Hotspot password|New hotspot password|New password for the hotspot]: "{value}"
    [go to|open|head into] [Settings|the hotspot settings] and change the hotspot password to "{value}"
    [Too many people know it|The old one leaked|I keep forgetting it], so set my hotspot password to "{value}"
    give [my|the] hotspot the [new |]password "{value}"[|, the old one is weak|, it's easier to remember]
    [replace|overwrite|swap] the [current|old] hotspot password with "{value}"
    [make sure|ensure] the password [for|of|on] my hotspot is "{value}"
    [Would you mind|How about] [changing|setting] the hotspot password to "{value}"?
    [Can|Could] my hotspot's password be [changed|set|updated] to "{value}"?
    [enter|type|put in|save] "{value}" as the [new |]hotspot password
    [People|Guests|Anyone] joining my hotspot should [need|use|have to enter] the password "{value}"
    [For|On] [my|the] hotspot, [make the password|set the password to] "{value}"
    [get|have] the hotspot password [changed|updated|reset] to "{value}"
    [set|change] the hotspot password to "{value}"
    change my hotspot's password to "{value}"
    use "{value}" as the password [for|of] the hotspot
    I want the hotspot password to be "{value}"
    in Settings, make "{value}" the hotspot password
    update the password of my hotspot to "{value}"
    My hotspot needs a new password: "{value}"
    protect the hotspot with the password "{value}"
  app_notifications: |
    [turn|switch] {on} [the {name} app's notifications|notifications from the {name} app]
    <unmute|mute> [all |]notifications from [the {name} app|{name}]
    <permit|forbid> the {name} app to [send me|show|post] notifications
    I <want|don't want> [to get|to receive|to see] notifications from [the {name} app|{name}]
    [I'd like|I would prefer|I need] notifications <enabled|disabled> for [the {name} app|{name}]
    [App notifications|Notifications] for {name}: {on}
    [go to|open|head into] Settings and {enable} [the {name} app's notifications|notifications for {name}]
    <activate|deactivate> [app |]notifications for {name}[| in Settings]
    [make sure|ensure] notifications from the {name} app are <allowed|blocked>
    [I changed my mind|I'm tidying up my phone|It's a busy week], so turn the {name} app's notifications {on}
    {enable} notifications from {name}, [I've been meaning to for ages|I can't find the switch]
    [Would you mind|How about] [turning|switching] {on} notifications for the {name} app?
    The {name} app <should|shouldn't> be [able|allowed] to [notify me|send notifications]
    <start|stop> [showing|delivering] notifications from the {name} app
    [For|As for] the {name} app, [set notifications to|switch notifications|I want notifications] {on}
    [Can|Could] notifications from the {name} app be [turned|switched] {on}?
    <grant|deny> the {name} app permission to [send|show] notifications
    [find|look for] {name} [in|under] the apps in Settings and [flip|put|turn] its notifications {on}
    [get|have] the {name} app's [notifications|notification alerts] [switched|turned] {on}
    in Settings, turn {on} notifications for {name}
    switch app notifications {on} for {name} in Settings
    {enable} notifications [from|for] the {name} app
    <allow|block> notifications from [the {name} app|{name}]
    I want the {name} app's notifications {on}
    make sure notifications for {name} are {on}
    Notifications from the {name} app should be {on}
    go to the notification settings and turn {name} {on}
  ask_build_number: |
    What build [number |]is [this phone|my device|the phone] [on|running]?
    [Do you know|Any idea] what [the|my] build number is?
    [I wonder|I'm curious|I'd like to know] which build [this phone|my device] [has|is on|runs]
    [Build number|Phone build number|Device build number][?|, please]
    [go to|open|head into] Settings and [report|read out|tell me] the build number
    [Support is asking|I'm filing a bug report|The repair shop called]. What's [my|the phone's] build number?
    [check|find out] the build number [for me|and let me know], [support wants it|I need it for a form]
    let me know [the|this phone's] [software |]build number
    [Can|Could] I [get|have] the build number of [this|my] [phone|device]?
    Which build number is [listed|shown|displayed] [in Settings|for this phone]?
    [see|check|find out] [what|which] build is [installed|running] on [this|my] phone
    [I can't remember|I don't know|I forget] my phone's build number. What is it?
    [I'm after|I'm looking for|I want to know] [the|this handset's] build number
    [dig up|fetch|report] the [phone's|device's] build number[| from Settings]
    What is [this|my] phone's build number?
    find the build number in Settings and tell me
    Which build [is installed|does this phone run]?
    look up the build number
    I need the build number of this device
    tell me the build number
    What does Settings give as the build number?
    read me my phone's build number
  toggle_alarm: |
    <activate|deactivate> [the|my] [{time} alarm|alarm at {time}|alarm for {time}]
    [flip|put|toggle] [the|my] {time} alarm {on}[| in Clock| for me]
    [I'd like|I would like|I need] [my|the] {time} alarm <enabled|disabled>
    [Clock|Alarms]: {time} alarm {on}
    [go to|open|head into] [Clock|the Clock app] and [switch|turn] {on} the alarm [at|set for] {time}
    [My plans changed|Tomorrow is different|My shift moved], so {enable} my {time} alarm
    turn my {time} alarm {on}, [my schedule changed|I forgot to earlier|plans have changed]
    I <want|don't want> my [existing |]{time} alarm to [ring|go off|sound], so [switch|turn] it {on}
    [Would you mind|How about] [turning|switching] {on} the {time} alarm?
    [Can|Could] [my|the] alarm [at|for] {time} be [turned|switched] {on}?
    [ensure|see to it|make certain] that the {time} alarm is <active|inactive>
    [find|look for] the {time} alarm [in Clock |]and [{enable} it|switch it {on}]
    [There's|I have] an alarm [at|for] {time}. [Turn|Switch|Flip] it {on}
    {enable} the {label} alarm[, the one| that's set| set] [at|for] {time}
    [get|have] my {time} {label} alarm [turned|switched] {on}
    <arm|disarm> [the|my] {time} alarm[| in Clock]
    If [the|my] {time} alarm is <off|on>, [turn|switch] it {on}
    [slide|move|set] the [switch|toggle] [of|for|next to] the {time} alarm to {on}
    [Let's|Time to|I'd like to] {enable} the alarm [at {time}|for {time}|at {time} called {label}]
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
    [set up|schedule|program|put in] a new alarm for {time} [called|named|titled] "{label}"
    wake me [up |]at {time} with a new alarm [called|labelled|labeled] "{label}"
    [I'd like|I want|I could use] [a new|another|an extra] alarm, "{label}", [at|for] {time}
    New "{label}" alarm [at|for] {time}[|, thanks]
    [go to|open|head into] [Clock|the Clock app] and [add|create] an alarm for {time} with the [name|label] "{label}"
    [I have a busy day tomorrow|I mustn't be late|Before I forget], [please |]add an alarm at {time} named "{label}"
    [make|create|add] a new {time} alarm and [call|label|name] it "{label}"[|, I can't be late|, I always forget]
    A new alarm [called|labelled] "{label}" [should|needs to] be [added|created|set] for {time}
    [Would you mind|How about] [adding|creating|setting up] an alarm [called|named] "{label}" for {time}?
    [Can|Could] I [get|have] a new alarm for {time} [labelled|labeled|that says] "{label}"?
    At {time} I [want|need] a new alarm to [ring|go off], [labelled|named] "{label}"
    [Using|With] the label "{label}", [create|add|set] a new alarm for {time}
    [add|create] one more alarm. [The time is|Time:|Set it for] {time}[,| and] the label is "{label}"
    give me a [new|fresh] "{label}" alarm that [rings|goes off|sounds] at {time}
    add {time} to my alarms as a new one [called|named|labelled] "{label}"
    set an alarm for {time} labelled "{label}"
    add a {time} alarm [called|named] "{label}"
    create a new alarm "{label}" [at|for] {time}
    I need a new alarm at {time} with the label "{label}"
    in Clock, make an alarm named "{label}" for {time}
    add an alarm for {time} and call it "{label}"
    New alarm: {time}, label "{label}"
    put in an alarm called "{label}" that rings at {time}
  repeat_alarm: |
    [switch|update|change] the repeat [setting|option|schedule] [of|for|on] my {label} alarm to {value}
    [The|My] {label} alarm's repeat [should|must|needs to] be {value}
    [I'd like|I would prefer|I need] {value} as the repeat [for|on] [the|my] {label} alarm
    [Clock|Alarms]: {label} alarm, repeat {value}
    [go to|open|head into] Clock and [set|switch] the {label} alarm to repeat {value}
    [My schedule changed|I have new hours|My routine is different now], so set Repeat on the {label} alarm to {value}
    [put|set] my {label} alarm's repeat [to|as] {value}, [my routine changed|it's wrong at the moment]
    [pick|select|use] {value} [under|for] Repeat [on|in] the alarm [called|named|labelled] {label}
    [make sure|ensure] the {label} alarm is set to repeat {value}
    [Would you mind|How about] [changing|setting] the {label} alarm's repeat to {value}?
    [Can|Could] the repeat [on|of] my {label} alarm be [changed|switched] to {value}?
    [edit|open|find] [the|my] {label} alarm and [set|change] [its repeat|how often it repeats] to {value}
    [For|On] the {label} alarm, [the repeat should be|I want Repeat set to|make the repeat] {value}
    [change|set|adjust] [how often|which days] my {label} alarm [rings|goes off|repeats] to {value}
    give the {label} alarm [a repeat of|the repeat setting|the repeat schedule] {value}
    {value} is the repeat I [want|need] [for|on] my {label} alarm. [Set it|Change it]
    set the {label} alarm's repeat to {value}
    change Repeat to {value} on my {label} alarm
    make [the|my] {label} alarm repeat {value}
    I want the repeat of the {label} alarm set to {value}
    in Clock, choose {value} as the repeat for the {label} alarm
    edit the {label} alarm so that Repeat is {value}
    The repeat of my {label} alarm should be {value}
    switch the alarm {label} to repeat {value}
  add_city: |
    [include|list|put] {name} in [the|my] world clock[| list]
    [I'd like|I would like|I need] {name} added to [the|my] world clock
    World clock[:|,] [add|new city] {name}
    [go to|open|head into] [Clock|the Clock app] and add {name} [as a new city|to the world clock]
    [My sister lives abroad|I have a trip coming up|I work with people overseas], so add {name} to the world clock
    [stick|pop|put] {name} on my world clock, [I have family there|I'm flying there soon|I call there a lot]
    [create|set up|add] a [new |]world clock for {name}
    {name} [should|needs to] be added to my world clock[| cities]
    [Would you mind|How about] [adding|saving] {name} to the world clock?
    [Can|Could] I [get|have] {name} [on|in] my world clock[| too]?
    {name} is missing from [my|the] world clock. [Add it|Put it in]
    [have|make|let] the world clock [show|display] the time in {name}[| too]
    add [a new|another|one more] city to [the|my] world clock[:|,] {name}
    [find|look for] {name} in Clock and add it to my [cities|world clock]
    I [want|would like] to [keep track of|follow|see] {name} time, so add it to the world clock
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
    [make|set up|start] a [new|fresh] contact [entry|card] for "{name}", [number|phone|mobile] "{phone}"
    [I'd like|I want|I need] "{name}" added to my [contacts|address book|phone book] with the number "{phone}"
    New contact[:|,] "{name}", [phone |number |]"{phone}"
    [go to|open|head into] [Contacts|the Contacts app] and [create|add] "{name}" with [phone|the number] "{phone}"
    I [just met|ran into|was introduced to] "{name}". [Add|Create] a contact for them with the number "{phone}"
    [put|add] "{name}" in my [contacts|address book] as a new entry with "{phone}", [we just met|before I lose the number]
    A new contact [should|needs to] be [created|saved|added] for "{name}" with the number "{phone}"
    [Would you mind|How about] [adding|saving] "{name}" as a new contact, number "{phone}"?
    [Can|Could] I [get|have] a new contact [named|called] "{name}" whose number is "{phone}"?
    The number "{phone}" belongs to "{name}". [Save it as|Make|Create] a new contact
    I don't have "{name}" in my [contacts|phone book] yet. Add them with [the number |]"{phone}"
    [create|add] a contact. [The name is|Name:] "{name}", [the number is|phone:] "{phone}"
    [create|make|add] a new contact with the [number|phone number] "{phone}" and [call it|name it|the name] "{name}"
    add someone new to [Contacts|my address book]: "{name}", [reachable at|on|whose phone is] "{phone}"
    [Here's|I have] a new number to save, "{phone}". [File|Put] it under a new contact, "{name}"
    add a contact named "{name}" with the number "{phone}"
    save "{name}" to my contacts, phone "{phone}"
    create a new contact [for|called] "{name}" with phone number "{phone}"
    I need a new contact: "{name}", "{phone}"
    in Contacts, add the number "{phone}" under the new name "{name}"
    make a contact "{name}" whose number is "{phone}"
    New contact: name "{name}", phone "{phone}"
    store "{phone}" as a new contact called "{name}"
  change_number: |
    [edit|correct|switch|fix] {name}'s [number|phone number] [to|so it reads|so that it is] "{value}"
    {name}'s [number|phone number] [should|needs to] be "{value}"[| in Contacts| from now on]
    [I'd like|I want|I need] {name}'s number [changed|updated|corrected] to "{value}"
    [Contact update|Update contact|Edit contact]: {name}, [new number|phone] "{value}"
    [go to|open|head into] Contacts and [change|update] the [number|phone] [for|of] {name} to "{value}"
    {name} [switched carriers|got a new phone|moved abroad], so [change|update] their number to "{value}"
    [put|enter|save] "{value}" as {name}'s number [instead of|in place of] the old one
    [make sure|ensure] [my|the] contact {name} has "{value}" as the phone number
    [Would you mind|How about] [updating|changing] {name}'s phone number to "{value}"?
    [Can|Could] the number [for|of] {name} be [changed|updated] to "{value}"?
    The number I have for {name} is [wrong|old|out of date]. [It should be|Change it to|Make it] "{value}"
    [find|open|edit] the contact {name} and [set|change] the [phone|number] to "{value}"
    make "{value}" the [new |]number [of|for] my contact {name}[|, the old one is dead|, the old one doesn't work]
    {name} [can now be reached at|is now on|now uses the number] "{value}". [Fix|Edit|Correct] the contact
    [get|have] {name}'s [entry|contact card] updated with the new number "{value}"
    change {name}'s phone number to "{value}"
    {name} has a new number, "{value}". Update the contact
    [set|update] the number of the contact {name} to "{value}"
    in Contacts, give {name} the number "{value}"
    use "{value}" as the phone number for {name}
    edit {name} so that the phone is "{value}"
    The phone number of {name} should now be "{value}"
    replace the number I have for {name} with "{value}"
  favorite_contact: |
    [put|place|include] {name} [in|among] my [favorite|favourite|starred] contacts
    give {name} a star in [Contacts|my contacts|my address book]
    {name} [should|needs to|ought to] be [one of my favorites|a favorite contact|starred in Contacts]
    [I'd like|I need|I would like] [the contact |]{name} [starred|favorited|marked as a favorite]
    [Contacts|Favorite contacts]: [star|favorite] {name}
    [go to|open|head into] Contacts and [star|favorite|favourite] {name}
    I [call|talk to|ring] {name} [a lot|every day|all the time], so [add them to my favorites|star that contact]
    [set|flag|save] {name} as a [favorite|favourite], [we talk daily|I'm tired of scrolling]
    [make sure|ensure] {name} is [in my favorites|a starred contact|a favorite]
    [Would you mind|How about] [adding|moving] {name} to my [favorites|favourites]?
    [Can|Could] {name} be [added to my favorites|made a favorite contact]?
    [find|look up|open] {name} in Contacts and [tap the star|mark them as a favorite]
    My [favorites|favorite contacts|starred contacts] should include {name}
    {name} [belongs in|is missing from] my favorites. [Add them|Star the contact]
    [turn|make] {name} into one of my [favorite|starred] contacts
    [get|have] {name}'s [contact|entry|contact card] [starred|added to favorites]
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
    [get rid of|drop|trash|discard] [the|my] contact {name}
    take {name} [out of|off] my [contacts|contact list|address book|phone book]
    {name} [should|needs to|can] be [removed|deleted|erased] from my contacts
    [I'd like|I need|I would like] {name}'s [contact|contact card|entry in Contacts] [removed|erased|deleted]
    [Contacts|Address book]: [delete|remove] {name}
    [go to|open|head into] [Contacts|the Contacts app] and [delete|erase|get rid of] {name}
    [We lost touch|I'm tidying up|We don't talk anymore], so [delete|remove] the contact {name}
    [wipe|clear|erase] {name} from my [contacts|phone book], [I don't need that entry|we lost touch]
    I [no longer|don't] [need|want] {name} in my contacts[|. Delete the entry]
    [make sure|ensure] {name} is [no longer in|gone from|deleted from] my contacts
    [Would you mind|How about] [deleting|removing] {name} from [Contacts|my address book]?
    [Can|Could] the contact [for |]{name} be [deleted|removed]?
    [There's|I have] a contact [called|named] {name}. [Delete|Remove|Get rid of] it
    My [contacts|address book] shouldn't [include|list|have] {name} anymore
    [Time to|Let's|I'd like to] [delete|remove] {name}'s contact[| card| entry]
    [get|have] {name} [taken off|removed from|struck from] my contact list
    [delete|remove|erase] the contact {name}
    [remove|delete] {name} from my contacts
    I want the contact {name} [deleted|gone]
    in Contacts, delete {name}
    find {name} in Contacts and remove the entry
    drop {name} from my contact list
    The contact {name} should be deleted
    get rid of {name} in my contacts
  ask_company: |
    [Who|What company|Which firm] does {name} work for[|, according to my contacts]?
    [tell me|let me know|find out] [where|for which company] {name} works
    [Do you know|Any idea] [which|what] company {name} [is with|works at]?
    [I wonder|I'd like to know|I can't remember] [where|at which company] {name} works[|. Check Contacts]
    [Company|Employer|Workplace] [of|for] {name}?
    [go to|open|head into] Contacts and [tell me|read me|report] {name}'s [company|employer]
    [I have a meeting soon|I'm writing an invitation|My mind went blank]. [What's|What is] {name}'s company?
    [check|see] which company is [saved|listed|stored] for {name}[|, I forgot| and tell me]
    What [company|employer|organization] do I have [down|saved|listed] for {name}?
    Who [is {name}'s employer|employs {name}][|, according to Contacts]?
    [give me|get me] the name of the [company|firm|business] {name} works [at|for]
    Where is [my contact |]{name} employed?
    What does {name}'s contact [card|entry] [say|show] under company?
    remind me [where|at what company] {name} [works|is employed]
    [Can|Could] I [get|have] the company [name |]on {name}'s contact?
    {name} works [at|for] [which|what] company?
    Which company does my contact {name} work for?
    Look in Contacts: what is {name}'s company?
    Where does {name} work?
    [find|look up] the company of the contact {name}
    I need to know {name}'s company
    tell me what company {name} is with
    What company is listed for {name}?
    check my contacts for the name of {name}'s employer
  reply: |
    write back to {recipient}[:| saying| with] "{message}"
    [shoot|drop|send] {recipient} a [text|quick message|reply] [saying|that says|reading] "{message}"
    [I'd like|I need|I want] "{message}" [sent|texted] to {recipient}
    [Text|Message|Reply|SMS] [to|for] {recipient}: "{message}"
    [go to|open|head into] Messages and send "{message}" to {recipient}
    {recipient} [is waiting to hear from me|texted earlier|needs an answer]. [Reply|Text back|Answer] "{message}"
    text "{message}" to {recipient}, [I'm driving|my hands are full|I can't type right now]
    {recipient} should [get|receive] a [text|message] from me [saying|that reads] "{message}"
    [Would you mind|How about] [texting|messaging|sending] {recipient} "{message}"?
    [Can|Could] the [message|text] "{message}" be sent to {recipient}?
    [tell|say to] {recipient} "{message}" [in a text|over SMS|in Messages]
    My [reply|answer|message] to {recipient} is "{message}". [Send it|Text it]
    let {recipient} know by [text|message|SMS]: "{message}"
    [type|put] "{message}" in the [chat|conversation] with {recipient} and [send it|hit send]
    reply "{message}" to {recipient}
    send {recipient} the message "{message}"
    [text|message] {recipient} [saying |]"{message}"
    in Messages, write "{message}" to {recipient}
    I want to tell {recipient} "{message}" by text
    answer {recipient} with "{message}"
    A text for {recipient}: "{message}"
    open my chat with {recipient} and send "{message}"
  new_message: |
    [begin|open|create] a new [conversation|thread|chat] with "{recipient}" and [say|send|text] "{message}"
    [compose|write] a [new |]text to "{recipient}" [reading|that says] "{message}" and send it
    [shoot|drop|send] "{recipient}" a [text|new message|quick SMS] [saying|with the words] "{message}"
    [I'd like|I need|I want] "{message}" [sent|texted] to [the number |]"{recipient}"
    [go to|open|head into] Messages and send "{message}" to [the number |]"{recipient}"
    [They aren't in my contacts|I was just given this number|I'm driving], so text "{recipient}" [saying |]"{message}"
    send "{message}" [by text|as an SMS|in a new message] to "{recipient}"[|, they're waiting|, it's a bit urgent]
    The number "{recipient}" should [get|receive] a [text|message] [saying|that reads] "{message}"
    [Would you mind|How about] [texting|sending] "{message}" to "{recipient}"?
    [Can|Could] a [new message|text] saying "{message}" be sent to "{recipient}"?
    [Here's a number|I have a new number to text|Take this number]: "{recipient}". [Text it|Send it the message] "{message}"
    [tell|say to] "{recipient}" "{message}" [in a new text|over SMS|in a new chat]
    The [message|text] is "{message}". [Send|Text] it to "{recipient}"
    [reach|contact|get in touch with] "{recipient}" by [text|SMS] [with|and say] "{message}"
    [I have to|I'd like to|I need to] [text|message] the number "{recipient}" [the words|this:] "{message}"
    text "{message}" to "{recipient}"
    start a chat with "{recipient}" and send "{message}"
    send [a new message|an SMS] to "{recipient}" saying "{message}"
    in Messages, write "{message}" to the number "{recipient}"
    message the number "{recipient}" with "{message}"
    compose a text to "{recipient}" that says "{message}"
    New message to "{recipient}": "{message}"
    get the words "{message}" texted to the number "{recipient}"
  archive_conversation: |
    send {name}'s [conversation|chat|thread] to the archive
    [I'd like|I need|I would like] my [texts|messages|thread] with {name} [archived|moved to the archive]
    [Messages|Inbox]: archive [{name}|the {name} chat]
    [go to|open|head into] [Messages|the Messages app] and archive the [thread|chat] with {name}
    [My inbox is cluttered|I'm tidying up|We're done talking], so archive [the|my] chat with {name}
    archive [the|my] [texts|text thread|SMS conversation] with {name}, [I'm done with that|I'm cleaning up]
    [make sure|ensure] [the|my] conversation with {name} [is archived|ends up in the archive]
    [Would you mind|How about] archiving [my|the] [chat|conversation|messages] with {name}?
    [Can|Could] {name}'s [chat|thread] be [archived|moved to the archive]?
    [find|open|look for] [the|my] [chat|conversation] with {name} and archive it
    I'm [done|finished] with the {name} [conversation|thread]. [Archive it|Move it to the archive]
    [get|take] the chat with {name} out of my inbox [by archiving it|and into the archive]
    The archive is where my [chat|thread] with {name} [belongs|should go]. [Move|Put] it there
    [Time to|Let's|I'd like to] archive [the {name} thread|my exchange with {name}]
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
    [forward|pass on|send] {name}'s email address to {recipient2} by text, [the address only|with no other words|nothing more]
    [get|grab|copy] {name}'s email from Contacts and [send|text] [only that|it alone|just that] to {recipient2}
    [share|send] the email [saved|stored|listed] for {name} in a text to {recipient2}, [just|only] the address
    [I'd like|I want|I need] {name}'s email address, and nothing else, [texted|messaged] to {recipient2}
    [Text|Message|SMS] [to|for] {recipient2}: {name}'s email, [address only|nothing else]
    [go to|search|check] Contacts for {name}'s email and [message|text] {recipient2} [the bare address|the address by itself]
    {recipient2} [asked for|wants|has lost] {name}'s email address. [Send|Message] [just that|it with no extra words] by text
    text {recipient2} {name}'s email address [and nothing more|on its own], [they need it for work|they asked me for it]
    {recipient2} should [get|receive] a text [containing|with|holding] [only|just] {name}'s email address
    [Would you mind|How about] [texting|messaging] {recipient2} [just|only] the email address of {name}?
    [Can|Could] {name}'s email be [texted|sent by SMS] to {recipient2}, [just the address|without any other text]?
    [see|check|find out] what {name}'s email is and [text|message] [exactly that|only that] to {recipient2}
    in Messages, [give|send] {recipient2} the email I have for {name}, [and only that|with nothing added]
    [write|send] a text to {recipient2} [whose whole content is|consisting only of|that is nothing but] {name}'s email address
    {name}'s email is in my contacts. [Text|Message] [it alone|just the address] to {recipient2}
    let {recipient2} have {name}'s email by [text|message], [no greeting, just the address|the address and no more]
    look up {name}'s email in Contacts and text just the address to {recipient2}
    send {recipient2} a message with only the email address of my contact {name}
    find the email of the contact {name}, and message it to {recipient2} with nothing else
    {recipient2} needs {name}'s email. Text only the address
    text {recipient2} just the email that Contacts has for {name}
    get {name}'s email address from Contacts and send only that to {recipient2}
    pass the email of my contact {name} on to {recipient2} by text, the address alone
    check Contacts for {name}'s email and message {recipient2} nothing but the address
  add_note: |
    [jot down|note down|write down|save] "{body}" in a new note [titled|called|headed] "{title}"
    [start|compose|set up] a [new|fresh] note, "{title}", [reading|that reads|with the content] "{body}"
    [I'd like|I want|I could use] a new note [titled|called] "{title}" [with the body|that contains|whose text is] "{body}"
    [go to|open|head into] [Notes|the Notes app] and [create|add] a note "{title}" [saying|with the text] "{body}"
    [Before I forget|While I remember|So I don't lose it], [make|take] a new note [called|named] "{title}" that says "{body}"
    [create|make] a new note saying "{body}" and [title|call|name] it "{title}"[|, or I'll forget|, I'll need it later]
    A new note [titled|named] "{title}" [should|needs to] be [created|added|saved] with the text "{body}"
    [Would you mind|How about] [writing|creating|adding] a note [called|titled] "{title}" that says "{body}"?
    [Can|Could] I [get|have] a new note with "{title}" as the [title|heading] and "{body}" as the [text|body]?
    [add|create] a note. [The title is|Call it|Title:] "{title}". [The text is|It should say|Body:] "{body}"
    I [want|need] to [remember|keep] "{body}". [Put|Save] that in a new note [called|titled] "{title}"
    Under the [title|heading] "{title}", [write|make|save] a new note [saying|that reads] "{body}"
    [make|start] a note [named|titled] "{title}" and [write|type|put] "{body}" [in it|inside|as its text]
    [store|record|keep] the [text|words] "{body}" as a new note [named|with the title] "{title}"
    add "{title}" to [Notes|my notes] as a new note, with "{body}" [as its content|in the body|written in it]
    create a note titled "{title}" that says "{body}"
    write a new note with the title "{title}" and the text "{body}"
    [add|make] a note [called|named] "{title}" [containing|with] "{body}"
    in Notes, put "{body}" in a new note named "{title}"
    I need a new note "{title}" saying "{body}"
    start a note headed "{title}" and write "{body}" in it
    New note: title "{title}", text "{body}"
    jot down "{body}" in a fresh note called "{title}"
  add_empty_note: |
    [set up|open|begin] a [new|fresh|new blank] note [called|titled|headed] "{title}"
    [I'd like|I want|I could use] [a new|a blank|an empty] note [titled|called] "{title}"
    [go to|open|head into] [Notes|the Notes app] and [create|add|start] a note [named|titled] "{title}"
    [Before I forget|While I remember|For later], [make|create] a new note [called|named] "{title}"
    [start|make] a blank note [named|titled] "{title}", [I'll fill it in later|I'll write the rest myself]
    A new note [titled|called] "{title}" [should|needs to] be [created|added|made]
    [Would you mind|How about] [creating|adding|starting] a note [called|titled] "{title}"?
    [Can|Could] I [get|have] a new note with "{title}" as [the|its] [title|heading|name]?
    [add|create] a note. [The title is|Call it|Name it] "{title}"[|, no text needed]
    add "{title}" to [Notes|my notes] as [a new|an empty|a blank] note
    use "{title}" as the [title|name|heading] [of|for] a [new|brand new] note
    [make|save] a note with [just|only|nothing but] the title "{title}"
    I don't have a note [called|named] "{title}" yet. [Create|Make|Add] one
    give me [a new|another|a fresh] note [under the name|entitled|with the heading] "{title}"
    [Let's|Time to|I'd like to] [start|create] a new "{title}" note
    [create|add|make] a note [called|named|titled] "{title}"
    [create|start] a new note with the title "{title}"
    in Notes, add an empty note "{title}"
    I need a new note named "{title}"
    write a new note and call it "{title}"
    make a blank note headed "{title}"
    New note, title "{title}"
    begin a fresh note under the name "{title}"
  pin_note: |
    [stick|keep|fix] [the|my] {title} note at the top by pinning it
    [My|The] {title} note [should|must|needs to] be pinned[| to the top]
    [I'd like|I need|I would like] [my|the] {title} note pinned[| in Notes| at the top]
    [Notes|Notes app]: pin {title}
    [go to|open|head into] [Notes|the Notes app] and pin [{title}|the {title} note]
    [I keep losing it|I use it all the time|I'm tired of scrolling], so pin the note {title}
    pin {title} in my notes, [I need it handy|I look at it daily|it's important]
    [mark|set|flag] the note {title} as pinned
    [add|move] [the|my] {title} note to [the|my] pinned [notes|ones]
    [Would you mind|How about] pinning [the|my] {title} note?
    [Can|Could] the note [called|named] {title} be pinned[| to the top]?
    [find|open|look for] [the|my] note {title} and [pin it|tap the pin]
    [There's|I have] a note [called|titled|named] {title}. [Pin it|Pin it to the top|I want it pinned]
    put a pin on [the|my] {title} note
    [get|have] the note [named |]{title} pinned[| for me| above the others]
    [make|turn] {title} into [a pinned note|one of my pinned notes]
    pin [the|my] {title} note
    in Notes, pin {title} to the top
    I want the note {title} pinned
    pin the note [called|titled] {title}
    make sure my {title} note is pinned
    keep the {title} note pinned at the top
    The note {title} should be pinned
    put a pin on my note about {title}
  color_note: |
    [turn|paint|colour|recolor] [the|my] {title} note {value}
    [switch|update] [my|the] {title} note's [color|colour|background] to {value}
    [My|The] {title} note [should|must|needs to] be [colored |]{value}
    [I'd like|I would prefer|I need] {value} as the [color|colour] [of|for] [my|the] {title} note
    Notes: {title}, [color|colour] {value}
    [go to|open|head into] [Notes|the Notes app] and [color|make] the note {title} {value}
    [I'm sorting my notes|I want it to stand out|I'm bored of its look], so make the {title} note {value}
    give [the|my] {title} note the [color|colour] {value}[|, it'll be easier to spot|, I like that better]
    [apply|assign] [the color |]{value} to the note [called |titled |]{title}
    [make sure|ensure] the [color|colour] of my {title} note is {value}
    [Would you mind|How about] [making|coloring|turning] the {title} note {value}?
    [Can|Could] [my|the] {title} note be [changed|switched|recolored] to {value}?
    [find|open] the note {title} and [set|change] its [color|colour] to {value}
    [use|pick|select] {value} for [the|my] {title} note['s color|]
    {value} is the color I [want|would like] [on|for] the note {title}. [Change it|Set it]
    [There's|I have] a note [called|named] {title}. [Make|Color|Turn] it {value}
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
    [jot down|enter|log|save] "{title}" as a new [task|to-do|to-do item]
    [stick|pop|write] "{title}" on my [to-do list|task list|todo list]
    [I'd like|I want|I need] "{title}" added to my [tasks|to-dos|to-do list]
    [go to|open|head into] [Tasks|the Tasks app] and [add|create] [a task |a new item |]"{title}"
    [Before I forget|While I remember|One more thing], add a [task|to-do] [called|saying|named] "{title}"
    [set up|make|create] a [task|to-do] [titled|that says|reading] "{title}"[|, or I'll forget|, it has to get done]
    A new [task|to-do], "{title}", [should|needs to] be [added|created]
    [Would you mind|How about] [adding|saving] "{title}" to my [tasks|to-do list]?
    [Can|Could] I [get|have] a new [task|to-do] [called|for|named] "{title}"?
    My [to-do|task] list needs [a new|another|one more] [item|entry]: "{title}"
    My [to-do|task] list [is missing|doesn't have] "{title}". [Add it|Put it on]
    [start|make] a new [task|to-do] and [call|name|title] it "{title}"
    [I've got|There's|Here's] something new to do: "{title}". [Add it to|Put it in] Tasks
    [include|list] "{title}" [in|among] my [tasks|to-dos] as a new [one|item]
    [Let's|I'd like to|Help me] add [a|another] [task|to-do]: "{title}"
    [add|create] the task "{title}"
    put "{title}" on my list in Tasks
    add "{title}" to my [to-do list|tasks]
    I need a new task [called|named] "{title}"
    in Tasks, make a new to-do "{title}"
    write down "{title}" as a task
    New task: "{title}"
    enter a task that says "{title}"
  complete_todo: |
    [flag|set|record|log] the [task|to-do] {title} as [finished|complete|done]
    The [task|to-do] {title} [should|can|needs to] be [marked done|ticked off|checked off]
    [I'd like|I want|I need] the [task|to-do] {title} [marked as complete|checked off|crossed off]
    [Tasks|To-do list]: [mark {title} done|tick off {title}|complete {title}]
    [go to|open|head into] [Tasks|the Tasks app] and [check off|complete|tick] {title}
    [I did it this morning|It's finally done|That's taken care of], so [tick|check] off the task {title}
    mark {title} [done|complete|finished] in Tasks, [I just did it|I got to it yesterday]
    [make sure|ensure] the [task|to-do] {title} [shows as|is marked] [done|completed]
    [Would you mind|How about] [ticking|checking|crossing] off the [task|to-do] {title}?
    [Can|Could] the task {title} be marked [as |][done|finished|complete]?
    [find|look for] {title} in my [tasks|to-dos] and [mark it done|tick it off|check its box]
    [I'm done with|I took care of|I've dealt with] the [task|to-do] {title}. [Tick it off|Check it off|Mark it complete]
    [tick|check] the [box|checkbox] [next to|for|beside] the task {title}
    {title} is [done|finished|sorted][| now]. [Mark it so|Tick it off] in [Tasks|my to-do list]
    [change|switch] the status of the task {title} to [done|completed]
    mark the task {title} as [done|completed]
    in Tasks, tick off {title}
    [complete|check off] the task {title}
    I have finished the task {title}. Mark it
    set {title} to done in my to-do list
    tick the box for {title} in my tasks
    The task {title} should be marked as done
    cross {title} off my task list
  prioritize_todo: |
    [switch|update|adjust] the [task|to-do] {title} to {value} priority
    The [task|to-do] {title} [should|must|needs to] [be|have] {value} priority
    [I'd like|I need|I would like] the priority [of|on|for] the task {title} [set|changed] to {value}
    Tasks: {title}, priority {value}
    [go to|open|head into] [Tasks|the Tasks app] and [set|put] {title} to {value} priority
    [Plans have changed|I'm reorganizing my week|The deadline moved], so make the to-do {title} {value} priority
    [flag|rank|label|list] the task {title} as {value} priority[|, things have changed|, I'm sorting my list]
    [assign|apply|give] {value} priority to the [task|to-do] {title}
    [make sure|ensure] {title} [has|is at] {value} priority in [Tasks|my to-do list]
    [Would you mind|How about] [giving|making] the task {title} {value} priority?
    [Can|Could] the priority of {title} in my tasks be [set|changed] to {value}?
    [find|open|edit] the [task|to-do] {title} and [set|change] its priority to {value}
    [pick|choose|use|select] {value} as the priority [level |]for the task {title}
    [For|On] the task {title}, [the priority should be|I want the priority at|make the priority] {value}
    {value} is the right priority for the [task|to-do] {title}. [Set it|Update it]
    [There's|I have] a [task|to-do] [called|named] {title}. [Make it|Give it|Move it to] {value} priority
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
    <activate|deactivate> {setting} and add "{title2}" to my [to-do list|task list|to-dos]
    [put|flip|set] {setting} {on} and [make|set up|create] a new [task|to-do] "{title2}"
    [I'd like|I need|I would like] {setting} [turned|switched] {on} and "{title2}" added to my [tasks|to-do list]
    [Two things|Quick job|To do now]: {setting} {on}, [and a |]new task "{title2}"
    [I need to concentrate|I'm starting work|Busy day ahead], so turn {setting} {on} and add the [task|to-do] "{title2}"
    {enable} {setting} and [stick|put|write] "{title2}" on my to-do list, [I have lots to do|I'm getting organized]
    [make sure|ensure] {setting} is {on} and [add|create] a [task|to-do] [called|named|titled] "{title2}"
    [Would you mind|How about] [turning|switching] {on} {setting} and adding the task "{title2}"?
    [Can|Could] I [have|get] {setting} {on} and a new [task|to-do] [called|named] "{title2}"?
    [turn|switch] {on} {setting} in Settings and [add|create|enter] "{title2}" in Tasks
    [add|create] the [task|to-do] "{title2}" and [turn|switch] {setting} {on}[| too| as well]
    [My phone|This phone] should have {setting} {on}, and "{title2}" should be added [as a new task|to my to-dos]
    [get|have] {setting} switched {on}. [Also|Plus], [add|create] a task [saying|named] "{title2}"
    [Besides|As well as] turning {on} {setting}, [log|save|enter] "{title2}" as a new [task|to-do]
    {enable} {setting}, then [jot down|enter|save] "{title2}" as a new [task|to-do]
    [start|begin] by [turning|switching] {setting} {on}, then [create|add] a [task|to-do] [called|titled] "{title2}"
    <activate|deactivate> {setting} first, then [put|write] "{title2}" on my [to-do|task] list
    [In this order|Step by step]: {setting} {on}, then a new [task|to-do] "{title2}"
    [go to|open] Settings and switch {setting} {on}, then [go to|open] Tasks and add "{title2}"
    [I want|I need|I'd like] {setting} {on} first, then "{title2}" added to my [tasks|to-do list]
    turn {on} {setting}, then add the task "{title2}"
    switch {setting} {on} and put "{title2}" in Tasks
    {enable} {setting} and create a task [called|named] "{title2}"
    I want {setting} {on} and a new task "{title2}"
    first {enable} {setting}, then add "{title2}" to my tasks
    set {setting} to {on}, and also add the to-do "{title2}"
    Two things: turn {setting} {on}, then make a task "{title2}"
    get {setting} switched {on} and enter the task "{title2}"
  add_to_cart: |
    [drop|pop|stick|throw|toss] the {name} [in|into] my [cart|basket|shopping basket]
    [I'd like|I need|I would like] [the|one] {name} added to my [cart|basket|Shop cart]
    The {name} [should|needs to] [go|be put|be placed] in my [cart|basket|shopping cart]
    [Shop|Shopping]: [add {name} to cart|{name} into the basket|one {name} to the cart]
    [go to|open|head into] [Shop|the Shop app] and [add|move] the {name} to [the|my] [cart|basket]
    [I might buy it later|I'm still browsing|I'll check out later], so [just |]put the {name} in my cart
    add one {name} to [the|my] basket, [I'll pay later|I'm not ordering yet|I'll decide tonight]
    [make sure|ensure] the {name} [gets added to|ends up in] my [cart|basket]
    [Would you mind|How about] [putting|placing] the {name} in my [cart|basket]?
    [Can|Could] I [get|have] the {name} added to my [shopping |]cart?
    [search for|look up|locate] the {name} in Shop and [put|place|drop] it in my basket
    I [like|have my eye on|am interested in] the {name}[| in Shop]. [Add it to|Put it in] my cart
    [tap|hit|press] Add to cart [on|for] the {name}[| in Shop]
    [Let's|I'd like to|Help me] add the {name} to [the|my] [cart|basket]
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
    [order|purchase|buy] me the {name} [with|using|via] {delivery2} [shipping|delivery]
    [I'd like|I need|I would like] to [order|purchase] [the|one] {name} with {delivery2} [delivery|shipping]
    The {name} [should|needs to] be [ordered|bought|purchased] with {delivery2} [delivery|shipping]
    [go to|open|head into] [Shop|the Shop app] and [buy|order] the {name}, [choosing|selecting|picking] {delivery2} delivery
    [Mine broke|It's for a birthday|I've made up my mind], so [order|buy] the {name} with {delivery2} shipping
    [buy|order] one {name} and have it [sent|shipped|delivered] by {delivery2} delivery[|, it's a gift|, I've wanted one for ages]
    [With|Using] {delivery2} [delivery|shipping], [order|buy|purchase] the {name}[| from Shop]
    [Would you mind|How about] [ordering|buying] the {name} with {delivery2} [delivery|shipping]?
    [Can|Could] I [get|have] the {name} ordered[| from Shop], with {delivery2} delivery?
    [put|pop] the {name} in the [cart|basket] and [check out|place the order] with {delivery2} [delivery|shipping]
    [find|look up] the {name} in Shop and [buy|order] it. [Delivery|Shipping] should be {delivery2}
    [choose|select|use] {delivery2} [delivery|shipping] [to buy|and order|to purchase] the {name}
    [put in|submit|make] an order for [the|one] {name}, [shipping method|delivery option] {delivery2}
    [I'll take|I've decided on] the {name}. [Order|Buy] it with {delivery2} [delivery|shipping]
    [complete|make] a purchase of the {name} with {delivery2} as the [delivery|shipping] [method|option]
    buy the {name} with {delivery2} delivery
    order one {name} from Shop, {delivery2} delivery
    purchase the {name} and [choose|pick] {delivery2} delivery
    I want to buy the {name}, with {delivery2} shipping
    in Shop, place an order for the {name} using {delivery2} delivery
    get me one {name} from Shop by {delivery2} delivery
    Shop order: one {name}, {delivery2} delivery
    use {delivery2} delivery to order the {name}
  change_address: |
    [switch|edit|correct] my [Shop|shipping|delivery] address [to|so it reads] "{value}"
    My [delivery|shipping|Shop] address [should|must|needs to] be "{value}"[| from now on]
    [I'd like|I need|I want] my [Shop|delivery] address [changed|updated] to "{value}"
    [New delivery address|New shipping address for Shop|Shop address update]: "{value}"
    [go to|open|head into] [Shop|my Shop account] and [change|update] [my|the] address to "{value}"
    [I've moved|We just moved house|I have a new place], so [set|change] my [Shop|delivery] address to "{value}"
    [save|enter|put] "{value}" as my [shipping|delivery] address[| in Shop|, the old one is wrong]
    [make sure|ensure] Shop has "{value}" as my [delivery |shipping |]address
    [Would you mind|How about] [changing|updating] my [Shop|shipping] address to "{value}"?
    [Can|Could] the [delivery|shipping] address in Shop be [changed|set] to "{value}"?
    [Future|All my future] Shop [orders|parcels|packages] should [go|be sent|ship] to "{value}". Update [my|the] address
    I [live at|moved to|am now at] "{value}". [Update|Change|Fix] my address in Shop
    Shop [has my old address|has the wrong address]. [It should be|Change it to|Make it] "{value}"
    [get|have] the address on my Shop [account|profile] [switched|updated] to "{value}"
    change my delivery address in Shop to "{value}"
    in my Shop account, set the address to "{value}"
    update the [shipping|delivery] address to "{value}"
    I want Shop to deliver to "{value}" from now on
    use "{value}" as my address in Shop
    make "{value}" my delivery address
    My delivery address in Shop should be "{value}"
    replace the address in my Shop account with "{value}"
  transfer_money: |
    [I'd like|I need|I want] to [send|transfer|pay] ${amount} to {payee}. [The PIN is|Use PIN|PIN:] {PIN}
    {payee} [should|needs to] [get|receive|be sent] ${amount} from my account. [My PIN is|Use the PIN] {PIN}
    [Transfer|Bank transfer|New transfer]: ${amount}, [to |]{payee}, PIN {PIN}
    [go to|open|head into] [Bank|the Bank app] and [transfer|send] ${amount} to {payee} [with|using] PIN {PIN}
    I owe {payee} ${amount}[| for dinner| for the tickets]. [Transfer|Send|Pay] it, [my PIN is|PIN] {PIN}
    [send|transfer] {payee} ${amount}, [it's for lunch|I'm paying them back|I promised to]. [The|My] PIN is {PIN}
    [Using|With] [my |the |]PIN {PIN}, [transfer|wire|send] ${amount} to {payee}
    [Would you mind|How about] [sending|transferring|wiring] ${amount} to {payee}? [My|The] PIN is {PIN}
    [Can|Could] ${amount} be [sent|transferred] to {payee} with my PIN {PIN}?
    [use|enter] [the |my |]PIN {PIN} to [pay|send] {payee} ${amount}
    [make|send] a payment to {payee} [of|for] ${amount} and [confirm|authorize|approve] it with PIN {PIN}
    [get|have] ${amount} [transferred|sent|wired] to {payee}. [If it asks, the PIN is|You'll need my PIN,] {PIN}
    [Here's my PIN|Bank PIN|PIN]: {PIN}. [Pay|Transfer|Wire] {payee} ${amount}
    [pay back|reimburse|repay] {payee} ${amount} [by bank transfer|through Bank], PIN {PIN}
    [do|make] a transfer. [The payee is|Recipient:] {payee}, [the amount is|amount:] ${amount}, [the PIN is|PIN:] {PIN}
    transfer ${amount} to {payee}. My PIN is {PIN}
    in Bank, send {payee} ${amount} using PIN {PIN}
    [pay|wire] {payee} ${amount} with the PIN {PIN}
    My PIN is {PIN}. Send ${amount} to {payee}
    make a bank transfer of ${amount} to {payee}, PIN {PIN}
    move ${amount} from my account to {payee}; the PIN is {PIN}
    {payee} should get ${amount} by transfer. Use PIN {PIN}
    use my PIN {PIN} to transfer ${amount} to {payee}
  pay_bill: |
    [My|The] {bill} bill [should|must|needs to|has to] be [paid|settled]
    [I'd like|I need|I want] [my|the] {bill} bill [paid|settled|paid off]
    [Bank|Bills]: pay [{bill}|the {bill} bill]
    [go to|open|head into] [Bank|the Bank app] and [pay|settle] the bill for {bill}
    [It's due soon|I just got paid|I don't want a late fee], so pay [my|the] {bill} bill
    [make sure|ensure|see to it that] [my|the] {bill} bill gets paid
    [Would you mind|How about] [paying|settling] [my|the] {bill} bill?
    [Can|Could] the {bill} bill be [paid|settled][| today| from my account]?
    [find|look for] {bill} [in|among|under] my bills and [pay|settle] it
    [The|My] {bill} bill [is due|has come in|is still unpaid]. [Pay it|Settle it|Go ahead and pay it]
    pay [what I owe|the amount due|what's outstanding] on [my|the] {bill} bill
    [send|submit|put through] the payment for my {bill} bill
    [Time to|Let's|I have to|Help me] [pay|settle] [the|my] {bill} bill
    [get|have] [the|my] bill for {bill} [paid|settled][| through Bank]
    pay [the|my] {bill} bill
    in Bank, settle my {bill} bill
    I want to pay the bill for {bill}
    make the payment for the {bill} bill
    open my bills and pay {bill}
    clear the {bill} bill in Bank
    My {bill} bill should be paid now
    take care of paying the {bill} bill
  freeze_card: |
    <put a freeze on|lift the freeze on> [my|the] [bank |debit |]card
    [I'd like|I need|I would like] my [bank|debit] card <locked|unlocked>
    [Bank|Bank app|Quick one]: card freeze {on}
    [go to|open|head into] [Bank|the Bank app] and <freeze|unfreeze> [my|the] card
    I <can't find|have found> my [card|bank card], so <freeze|unfreeze> it
    <freeze|unfreeze> [my|the] card, I <lost|found> it [this morning|yesterday|at the gym]
    [make sure|ensure] my [bank |]card is <frozen|no longer frozen>
    [Would you mind|How about] <freezing|unfreezing> my [bank |debit |]card?
    [Can|Could] my [bank |]card be <frozen|unfrozen>[| now| right away]?
    [switch|flip|toggle|set] the [card freeze|freeze on my card] {on}
    <activate|deactivate> the [freeze|lock] on my [bank |]card
    <block|unblock> my [bank|debit] card [for now|in Bank|right away]
    <place|remove> the [temporary |][freeze|lock] on my card[| in Bank]
    [get|have] [my|the] bank card <frozen|unfrozen>[| for me| straight away]
    I <don't want|want> my card to [work|be usable] <for now|again>, so <freeze|unfreeze> it
    If my card is <not frozen|frozen>, <freeze|unfreeze> it[| now| in Bank]
    [Time to|Let's|I need to|Help me] <freeze|unfreeze> [my|the] [debit |bank |]card
    [find|open] my card in Bank and [turn|switch] [the|its] freeze {on}
    [It would help|I'd feel better] if my bank card were <frozen|unfrozen>
    <freeze|unfreeze> my [bank |]card
    in Bank, turn {on} the card freeze
    <lock|unlock> [my|the] bank card
    I want my card <frozen|unfrozen>
    {enable} the freeze on my card
    make sure my bank card is <frozen|not frozen>
    My bank card should be <frozen|unfrozen>
    go to my card in Bank and <freeze|unfreeze> it
  card_limit: |
    [update|switch|move] [my|the] card's [daily |daily spending |]limit to ${value}
    [cap|limit] my [daily card spending|card spending per day] at ${value}
    [My|The] [daily card|card's daily|daily spending] limit [should|must|needs to] be ${value}
    [I'd like|I need|I would prefer] ${value} as the daily limit [on|for] my [bank |]card
    [Card limit|Daily card limit|New daily card limit]: ${value}
    [go to|open|head into] [Bank|the Bank app] and set the [card|daily] limit to ${value}
    [I'm on a budget|I'm going on holiday|My spending has changed], so make my daily card limit ${value}
    put a ${value} [daily|per-day] [limit|cap] on my card[|, I'm watching my budget|, that suits me better]
    [make sure|ensure] my card's daily limit is [set to |]${value}
    [Would you mind|How about] [changing|setting] my [daily |]card limit to ${value}?
    [Can|Could] the [daily |]limit on my card be [changed|set|adjusted] to ${value}?
    [let|have] my card [spend|allow] [up to|at most|a maximum of] ${value} [a|per|each] day
    [use|pick|choose|enter] ${value} [as|for] my card's daily [limit|maximum|cap]
    give my [bank |debit |]card a [daily|daily spending] limit of ${value}
    The most I can spend [per|each|in a] day with my card should be ${value}[|. Set that limit]
    [get|have] my daily card limit [changed|updated|reset] to ${value}
    set my card's daily limit to ${value}
    in Bank, change the daily card limit to ${value}
    I want a daily limit of ${value} on my card
    make the card limit ${value}[| a day]
    adjust my daily spending limit to ${value}
    limit my bank card to ${value} per day
    The daily limit of my card should be ${value}
    put the limit on my bank card at ${value}
  ask_card_expiry: |
    [tell me|let me know|remind me] when my [bank |debit |]card [expires|runs out]
    [Do you know|Any idea] when my [bank|debit] card [expires|runs out]?
    [I wonder|I'd like to know|I want to know] what my card's [expiry|expiration] date is
    [Card expiry|Bank card expiry date|Card expiration date][?|, please]
    [go to|open|head into] [Bank|the Bank app] and [tell me|read me] [the|my] card's [expiry|expiration] date
    [I'm filling in a form|I'm booking a trip|My wallet is upstairs]. When does my card [expire|run out]?
    [check|find out] when my bank card expires, [I need it for a form|I don't have it on me]
    What [expiry|expiration|valid-until] date does Bank [show|list] for my card?
    [give me|get me|read out] the [expiry|expiration] [date |][on|of] my [bank |debit |]card
    [Can|Could] I [get|have] my card's [expiry|expiration] date?
    [What|Which] month and year does my [bank |]card expire?
    [I forgot|I can't remember] when my card [expires|is valid until]. [Look it up|Check for me]
    [What's|When is] my [bank|debit] card's [expiry|expiration][| date]?
    [see|check] what date my card is [valid|good] [until|through] and [tell me|let me know]
    When is my [bank |]card [due|set|going] to expire?
    When does my bank card expire?
    find my card's expiry date in Bank
    What is the [expiry|expiration] date of my card?
    look up when my card expires
    I need the expiry date of my bank card
    tell me my card's expiration date
    Until when is my bank card valid?
    check Bank for the date my card expires
  share_price: |
    [check|see] how much the {name} is in Shop and text {recipient2} [only|just] the price, [$ sign included|exactly as shown]
    [forward|pass on|send] the Shop price of the {name} to {recipient2} by text, [just the price with its $|as shown and nothing else]
    [I'd like|I want|I need] the {name}'s Shop price [texted|messaged] to {recipient2}, [only the price as displayed|just the $ and the amount]
    [Text|Message|SMS] [to|for] {recipient2}: the Shop price of the {name}, [price only, with the $|as shown, nothing else]
    [go to|open] Shop for the price of the {name} and [message|text] {recipient2} [that alone|only that], [with the $ sign|exactly as listed]
    {recipient2} [asked|is wondering|wants to know] what the {name} costs in Shop. [Text|Message] [just|only] the price, [$ included|as it is shown]
    text {recipient2} nothing but the {name}'s price [as Shop shows it|from Shop, with the $][|, they asked me|, they might buy one]
    {recipient2} should [get|receive] a text with [only|just] the Shop price of the {name}, [including the $|as displayed]
    [Would you mind|How about] [texting|messaging] {recipient2} [just|only] the price of the {name}, [exactly as Shop lists it|as Shop shows it, with the $]?
    [Can|Could] the price of the {name} in Shop be texted to {recipient2}, [on its own|by itself] and with the $ sign?
    [copy|grab|get] the {name}'s price from Shop, [$ and all|dollar sign included], and [text|message] [it alone|only that] to {recipient2}
    in Messages, [send|give] {recipient2} what Shop charges for the {name}, [just the amount with its $|only the price as shown]
    [write|send] a text to {recipient2} [consisting only of|that is nothing but] the Shop price of the {name}, [$ included|with the dollar sign]
    [share|send] the {name}'s Shop price in a message to {recipient2}, [no other words|nothing added], [keeping the $|just as it appears]
    Shop [sells|lists|has] the {name}. [Text|Message] its price to {recipient2}, [exactly as shown and nothing more|just the figure with the $]
    let {recipient2} know by text what the {name} costs in Shop, [using only|sending just] the price [with its $ sign|as displayed]
    find the price of the {name} in Shop and text it to {recipient2}, just as it is shown
    message {recipient2} only the price that Shop shows for the {name}, with its $ sign
    look up what the {name} costs in Shop and send {recipient2} just that, with the $
    {recipient2} wants the Shop price of the {name}. Text only the price as shown
    text {recipient2} just the price of the {name} in Shop, $ included
    get the price of the {name} from Shop and send only that to {recipient2}, with the $
    pass the Shop price of the {name} on to {recipient2} by text, exactly as shown
    check Shop for the price of the {name} and message {recipient2} nothing but that, with its $
  ask_switch: |
    [Do you know|Any idea] [if|whether] {setting} is [{on}|turned {on}|switched {on}]?
    [I wonder|I'd like to know|I need to know] [if|whether] {setting} is <enabled|disabled>
    Is {setting} [currently|presently] <active|inactive>[| on this phone]?
    Is {setting} {on} [right now|at the moment|on this device|in Settings]?
    Is {setting} [showing as|set to|left] {on}[| now| just now]?
    [look in|check] Settings and [tell me|report|say] [if|whether] {setting} is {on}
    [Quick question|Just wondering|Yes or no]: is {setting} {on}?
    [I can't remember|I'm not sure|I forget] [if|whether] {setting} is {on}. Is it?
    [My phone is acting up|I'm about to leave|Someone borrowed my phone]. Is {setting} [turned|switched] {on}?
    Does [my phone|this device|the phone] have {setting} [{on}|turned {on}|switched {on}]?
    Have I got {setting} <enabled|disabled>[| at the moment]?
    Is the [switch|toggle|setting] for {setting} [set to |]{on}?
    Is it [true|the case|correct] that {setting} is {on}?
    [see|check] if {setting} is {on} and [tell me|let me know|report back]
    Without changing [it|anything], [tell me|say] [if|whether] {setting} is {on}
    Does Settings [show|list] {setting} as [{on}|being {on}]?
    [Would|Do] you happen to know if {setting} is <activated|deactivated>?
    [I'm curious|I want to find out|I was wondering] whether I have {setting} [{on}|switched {on}]
    Am I right [that|in thinking] {setting} is [{on}|turned {on}]?
    Is {setting} [|turned |switched ]{on}?
    Is {setting} <enabled|disabled>[| on my phone]?
    [check|find out] whether {setting} is {on}
    Do I have {setting} {on}?
    tell me if {setting} is {on}
    I wonder whether {setting} is {on}. Is it?
    Does my phone have {setting} {on} right now?
    let me know if {setting} is currently {on}
  ask_setting: |
    [Do you know|Any idea] what [the|my] {setting} is[| set to]?
    [I wonder|I'd like to know|I'm curious] [which|what] {setting} [my phone uses|is selected|I'm using]
    [Current|My current|The phone's] {setting}?
    [go to|open|look in] Settings and [tell me|report|read me] the [current |]{setting}
    [Someone changed my settings|I'm setting up another phone|Quick question]. What's [my|the] {setting} [now|at the moment]?
    [check|see|find out] [which|what] {setting} is [set|selected|in use][|, I forgot| and tell me]
    let me know [the|my] [current|present|selected] {setting}
    [What|Which] {setting} [am I using|is this phone on|does my phone use][| right now]?
    [give me|get me|read out] [the phone's|my current|this device's] {setting}
    [Can|Could] I [ask|find out] what [the|my] {setting} is?
    [I forgot|I can't remember|I'm not sure] [which|what] {setting} I [picked|chose|have]. [Look it up|Check for me]
    remind me what [my|the] {setting} is [set to|at the moment]
    [What|Which] {setting} is [currently|presently] [chosen|selected|active]?
    Without changing [it|anything], [tell me|report] [the|my] {setting}
    What have I got [as|for] [my|the] {setting}?
    What is [the|my] {setting}[| set to]?
    Which {setting} [is set|do I have]?
    [find|look up] the current {setting}
    tell me [the|my] {setting}
    I need to know the {setting} of this phone
    What does Settings show for the {setting}?
    What {setting} is my phone using?
    check the settings and let me know the {setting}
  ask_contact: |
    [give me|get me|read me|read out] {name}'s {setting}[| from Contacts]
    [Do you know|Any idea] what {name}'s {setting} is?
    [I wonder|I'd like to know|I want to know] what {setting} {name} has
    {name}'s {setting}[?|, please]
    [go to|open|look in] Contacts and [tell me|report] the {setting} [for|of] {name}
    [I need to get in touch|I'm filling in a form|A friend is asking]. What's the {setting} [for|of] {name}?
    [check|see|find out] [what|which] {setting} is [saved|stored|listed] for {name}[|, I forgot| and tell me]
    let me know the {setting} [I have|on file|saved] for {name}
    What {setting} [is on|appears on|is listed on] {name}'s contact[| card]?
    What does [Contacts|my address book|my phone] [show|have|list] as {name}'s {setting}?
    [Can|Could|May] I [get|have] {name}'s {setting}?
    [I forgot|I can't remember|I've lost] {name}'s {setting}. [What is it?|Look it up for me]
    remind me [of {name}'s {setting}|what {name}'s {setting} is]
    [At|On] [what|which] {setting} can I [reach|contact] {name}?
    [I'm after|I'm looking for] the {setting} of my contact {name}
    [pull up|open|find] the contact {name} and [tell|read] me their {setting}
    What is {name}'s {setting}?
    [find|look up] the {setting} of [the contact |]{name}
    tell me {name}'s {setting}
    I need the {setting} of {name}
    Which {setting} do I have for {name}?
    give me the {setting} saved for {name}
    What {setting} is listed for {name}?
    check my contacts for {name}'s {setting}
  ask_price: |
    [Do you know|Any idea] how much the {name} [is|costs]?
    [I wonder|I'd like to know|I'm curious] what [the {name} costs|Shop charges for the {name}]
    [Price|Cost|Shop price] of the {name}?
    [go to|open|look in] [Shop|the Shop app] and [tell me|report|read me] the price of the {name}
    [I'm on a budget|I'm comparing prices|I'm looking for a gift]. How much is the {name}[| in Shop]?
    [check|find out|see] how much the {name} [costs|is][|, I might get one| and let me know]
    let me know the [price|cost] of the {name}[| in Shop]
    What [price|amount] does Shop [list|show|ask] for the {name}?
    [give me|get me|quote me] the [current |]price [of|for|on] the {name}
    [Can|Could] I [get|have] the price of the {name}?
    How much would [I pay for the {name}|the {name} cost me|the {name} set me back], [before|not counting] delivery?
    What's the {name} [priced at|selling for|listed at][| in Shop]?
    [search for|find|look at] the {name} in Shop and tell me [its price|what it costs]
    How [expensive|pricey] is the {name}? [Give|Tell] me the price
    [I forgot|I can't remember] what the {name} costs. [Look it up|Check Shop for me]
    How much [is|does Shop charge for] the {name}?
    What is the price of the {name}[| in Shop]?
    [find|look up] the price of the {name}
    tell me what the {name} costs
    I need the Shop price of the {name}
    What does the {name} cost?
    What would I pay for the {name} in Shop?
    check Shop for the cost of the {name}
  ask_bill: |
    [What's|What is] the [amount|total|amount due] [on|of|for] [my|the] {name} bill?
    [Do you know|Any idea] how much [my|the] {name} bill [is|comes to]?
    [I wonder|I'd like to know|I want to know] what I owe on the {name} bill
    [Amount|Total|Amount due] [of|for|on] the {name} bill?
    [go to|open|look in] [Bank|the Bank app] and [tell me|report|read me] the amount of my {name} bill
    [I'm doing my budget|Money is tight|Payday is soon]. [What does|How much does] the {name} bill come to?
    [check|find out|see] how much [is due|I owe] on my {name} bill[|, I'm planning my month| and tell me]
    let me know [the total of|the sum due on|the size of] [my|the] {name} bill
    What [amount|figure|sum] does Bank [show|list] for the {name} bill?
    [give me|get me|read out] the {name} bill's [amount|total]
    [Can|Could] I [get|have] the [amount|total] of my {name} bill?
    How much [do I have to pay|am I being charged|am I billed] on the {name} bill?
    [I forgot|I can't remember] how much the {name} bill is. [Look it up|Check for me]
    Without paying it, [tell me|check] [how much|what] my {name} bill [is|comes to]
    remind me [what|how much] I owe [for my|on the] {name} bill
    [find|look for] {name} [in|among] my bills and tell me [the amount|how much it is]
    How much is [my|the] {name} bill?
    What do I owe [for|on the bill for] {name}?
    [find|look up] the amount of the {name} bill
    tell me how much the {name} bill is
    I need the amount due on my {name} bill
    What is due for the {name} bill?
    What does my {name} bill come to?
    check Bank for the size of my {name} bill
  open_app: |
    [I'd like|I need|I want] [{app}|the {app} app] [open|opened|on screen]
    [I'd like|I need|I want] to [open|use|get into] [{app}|the {app} app]
    The {app} app [should|needs to] be [open|opened|launched]
    {app}[ app|], please
    [run|start up|open up] [{app}|the {app} application][| for me| now]
    [I have something to check|I can't find the icon|My hands are full], so open {app}
    [open|launch] {app}, [I'll take it from there|I need to look at something|I'll do the rest]
    [Would you mind|How about] [opening|launching|starting] [{app}|the {app} app]?
    [Can|Could] I [see|get|have] the {app} app[| on screen]?
    [find|locate] the {app} app and [open|launch|start] it
    [put|get] [{app}|the {app} app] [on the screen|up on my screen|in front of me]
    [Let's|Time to] [go into|open|look at] [{app}|the {app} app]
    [tap|press|click] [on |]the {app} icon[| to open it]
    open [{app}|the {app} app]
    [launch|start] [{app}|the {app} app]
    go to {app}
    I want to see the {app} app
    show me {app}
    switch to the {app} app
    bring up {app}
    take me to the {app} app
