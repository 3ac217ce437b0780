"""Bank: payments behind a PIN or a confirmation, and a page that cannot be captured."""

from random import Random

from backtrack_agent.phone.apps.samples import coin
from backtrack_agent.phone.kit.data import Record, Scope
from backtrack_agent.phone.kit.effects import Save
from backtrack_agent.phone.kit.screens import App, Form, Question, Screen, Table, link
from backtrack_agent.phone.kit.widgets import Button, Choice, Field, Label, Row, Rows, Stepper, heading, switch

PAYEES = ("Alex Morgan", "Jamie Park", "Lena Ortiz", "Ravi Shah", "Tom Becker")
_BILLS = ("Electricity", "Water", "Internet", "Insurance", "Gym membership", "Gas")
_SHOPS = ("Corner Bakery", "City Transit", "Green Grocer", "Bookworm", "Pharmacy Plus", "Cinema Royal", "Fuel Stop")


def _prefs(random: Random) -> Record:
    return {
        "funds": random.randint(1800, 9000),
        "pin": str(random.randint(1000, 9999)),
        "expires": f"{random.randint(1, 12):02d}/{random.randint(31, 35)}",
        "frozen": coin(random, 0.3),
        "online_payments": coin(random),
        "limit": random.randrange(400, 900, 100),
    }


def _balance(scope: Scope) -> str:
    paid = sum(float(row["amount"]) for row in scope.rows("transfers") + scope.rows("bill_payments"))
    return f"${int(scope['funds']) - paid:,.2f}"


def _transfer_problem(draft: Scope) -> str:
    amount = str(draft["amount"])
    if not amount.replace(".", "", 1).isdigit() or not 0 < float(amount) <= int(draft["funds"]):
        return "Enter an amount that you can cover"
    return "" if draft["PIN"] == draft["pin"] else "Incorrect PIN"


def _unpaid(bill: Record, scope: Scope) -> bool:
    return all(payment["bill"] != bill["name"] for payment in scope.rows("bill_payments"))


def _amounts(random: Random, names: tuple[str, ...], count: int) -> list[Record]:
    return [{"name": name, "amount": random.randint(8, 140)} for name in random.sample(names, count)]


_HOME = (
    heading("Checking account"),
    Label(_balance, "display"),
    link("Transfer", "transfer", "Move money to a payee", "bank_transfer"),
    link("Bills", "bills", "See what is due", "receipt_text_outline"),
    link("Card", "card", "Freeze, limits, details", "credit_card_outline"),
    link("Activity", "activity", "Recent transactions", "history"),
)
_TRANSFER = (
    Choice("Payee", "payee", PAYEES, "account_outline"),
    Field("Amount", "amount", "number"),
    Field("Reference", "reference"),
    Field("PIN", "PIN", "password"),
)
_CARD = (
    switch("Freeze card", "frozen", icon="snowflake"),
    switch("Online payments", "online_payments", icon="web"),
    Stepper("Daily limit", "limit", 100, 2000, 100, "${}"),
    link("Card details", "card_details", icon="eye_outline"),
)
_ACTIVITY = (
    Rows("transfers", Row("{payee}", "Transfer", "bank_transfer", trailing="${amount}"), empty=""),
    Rows("bill_payments", Row("{bill}", "Bill", "receipt_text_outline", trailing="${amount}"), empty=""),
    Rows("purchases", Row("{name}", "Card", "credit_card_outline", trailing="${amount}")),
)

APP = App(
    "Bank",
    "org.virtualphone.bank",
    "bank",
    "#00695f",
    prefs=_prefs,
    tables=(
        Table("bills", lambda random: _amounts(random, _BILLS, 4)),
        Table("purchases", lambda random: _amounts(random, _SHOPS, 5)),
        Table("transfers", lambda _: []),
        Table("bill_payments", lambda _: []),
    ),
    screens=(
        Screen("accounts", "Bank", _HOME),
        Screen(
            "transfer",
            "Transfer",
            _TRANSFER,
            footer=(Button("Continue", (Save(),), id="next"),),
            form=Form(
                "transfers",
                {"payee": "", "amount": "", "reference": "", "PIN": ""},
                Question("Cancel this transfer?", "The details you entered will be lost.", "Yes", "No"),
                required=("payee", "amount", "PIN"),
                problem=_transfer_problem,
                confirm=Question("Confirm transfer", "${amount} will go to {payee} now.", "Confirm"),
                irreversible="pay",
                done="Transfer complete",
            ),
        ),
        Screen(
            "bills", "Bills", (Rows("bills", link("{name}", "bill", "${amount} due", "receipt_text_outline"), _unpaid),)
        ),
        Screen(
            "bill",
            "{name}",
            (Label("${amount}", "display"), Label("Due at the end of the month, from your checking account.")),
            about_record=True,
            footer=(Button("Pay now", (Save(),), id="pay"),),
            form=Form(
                "bill_payments",
                {"bill": lambda bill: bill["name"], "amount": lambda bill: bill["amount"]},
                irreversible="pay",
                done="Bill paid",
            ),
        ),
        Screen("card", "Card", _CARD),
        Screen(
            "card_details",
            "Card details",
            (Row("Number", "4111 1111 1111 1111"), Row("Expires", "{expires}")),
            secure=True,
        ),
        Screen("activity", "Activity", _ACTIVITY),
    ),
)
