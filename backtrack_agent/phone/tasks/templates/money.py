"""Tasks in Shop and Bank."""

from backtrack_agent.phone.apps import bank, messages, shop
from backtrack_agent.phone.tasks.goals import Change, Create, Goal, Read
from backtrack_agent.phone.tasks.templates.draw import Draw, templates

BANK = bank.APP.prefs_ref


def add_to_cart(draw: Draw) -> Goal:
    ref, product = draw.record("products")
    wordings = (f"Add the {product['name']} to my shopping cart", f"In Shop, put one {product['name']} in the cart")
    return draw.goal(wordings, Change(ref, "in_cart", 1))


def wish_for_product(draw: Draw) -> Goal:
    ref, product = draw.record("products")
    wordings = (f"Add the {product['name']} to my wishlist in Shop", f"Save the {product['name']} to my Shop wishlist")
    return draw.goal(wordings, Change(ref, "wished", True))


def buy_product(draw: Draw) -> Goal:
    ref, product = draw.record("products")
    name, delivery = product["name"], draw.random.choice(shop.DELIVERIES[:2])
    order = Create("orders", {"items": f"1 x {name}", "delivery": delivery})
    wordings = (f"Buy the {name} with {delivery} delivery", f"Order one {name} from Shop, {delivery} delivery")
    return draw.goal(wordings, Change(ref, "in_cart", 1, used_up=True), order)


def change_address(draw: Draw) -> Goal:
    addresses = [f"{draw.random.randint(2, 180)} {street}" for street in shop.STREETS]
    change = draw.another(shop.APP.prefs_ref, "address", addresses)
    wordings = (
        f'Change my delivery address in Shop to "{change.value}"',
        f'In my Shop account, set the address to "{change.value}"',
    )
    return draw.goal(wordings, change)


def transfer_money(draw: Draw) -> Goal:
    payee, amount, pin = draw.random.choice(bank.PAYEES), draw.random.randrange(10, 200, 5), draw.value(BANK, "pin")
    wordings = (f"Transfer ${amount} to {payee}. My PIN is {pin}", f"In Bank, send {payee} ${amount} using PIN {pin}")
    return draw.goal(wordings, Create("transfers", {"payee": payee, "amount": str(amount), "PIN": pin}))


def pay_bill(draw: Draw) -> Goal:
    _, bill = draw.record("bills")
    wordings = (f"Pay the {bill['name']} bill", f"In Bank, settle my {bill['name']} bill")
    return draw.goal(wordings, Create("bill_payments", {"bill": bill["name"]}))


def freeze_card(draw: Draw) -> Goal:
    change, state = draw.flip(BANK, "frozen")
    verb = "Freeze" if change.value else "Unfreeze"
    return draw.goal((f"{verb} my bank card", f"In Bank, turn {state} the card freeze"), change)


def card_limit(draw: Draw) -> Goal:
    change = draw.nudge(BANK, "limit", (-300, -200, -100, 100, 200, 300))
    return draw.goal(
        (f"Set my card's daily limit to ${change.value}", f"In Bank, change the daily card limit to ${change.value}"),
        change,
    )


def ask_card_expiry(draw: Draw) -> Goal:
    wordings = ("When does my bank card expire?", "Find my card's expiry date in Bank")
    return draw.goal(wordings, Read("card_details", BANK), answer=draw.value(BANK, "expires"))


def share_price(draw: Draw) -> Goal:
    ref, product = draw.record("products")
    _, thread = draw.record("threads", lambda row: not row["archived"])
    wordings = (
        f"Find the price of the {product['name']} in Shop and text it to {thread['name']}, just as it is shown",
        f"Message {thread['name']} only the price that Shop shows for the {product['name']}, with its $ sign",
    )
    message = Create("messages", {"recipient": thread["name"], "message": f"${product['price']}"})
    return draw.goal(wordings, Read("product", ref), message)


TEMPLATES = (
    *templates([shop.APP], add_to_cart, wish_for_product, buy_product, change_address),
    *templates([bank.APP], transfer_money, pay_bill, freeze_card, card_limit, ask_card_expiry),
    *templates([shop.APP, messages.APP], share_price),
)
