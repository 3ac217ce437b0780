# A goal is a request with a place after or before it, and perhaps the app. Names are quoted in half of the goals.
requests:
  screen:
    - Open {name}
    - Go to {name}
    - Show me {name}
    - Take me to {name}
    - Find {name} and open it
    - I want to see {name}
    - Bring up the {name} page
    - Navigate to {name}
  "on":
    - Turn on {name}
    - Switch on {name}
    - Enable {name}
    - Set {name} to on
    - I want {name} turned on
  "off":
    - Turn off {name}
    - Switch off {name}
    - Disable {name}
    - Set {name} to off
    - I want {name} turned off
# By how many screens are named. The page is the one that holds the control, and the section is one on the way to it.
places:
  - - "{request}"
  - - "{request} under {page}"
    - "{request} in {page}"
    - "{request}, on the {page} page"
    - "{page}: {request}"
    - "{request}. It is in {page}"
  - - "{request} under {page} in {section}"
    - "{request}, in {page} under {section}"
    - "{section}, {page}: {request}"
    - "{request}. Start from {section} and look in {page}"
apps:
  - "{goal}"
  - "{goal} ({app})"
  - "In the {app} app: {goal}"
