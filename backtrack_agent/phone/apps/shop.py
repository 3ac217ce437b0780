"""Shop: a cart that is filled on one page and seen only on another, and a checkout that pays."""

from random import Random

from backtrack_agent.phone.apps.samples import coin
from backtrack_agent.phone.kit.data import Record, Scope, Store
from backtrack_agent.phone.kit.effects import Add, Go, Save, Set, Snack
from backtrack_agent.phone.kit.screens import App, Form, Screen, Tab, Table, link, opens, text_dialog
from backtrack_agent.phone.kit.widgets import (
    Button,
    Field,
    Label,
    Picture,
    Radios,
    Row,
    Rows,
    Stepper,
    checkbox,
    heading,
    search,
    switch,
)

DELIVERIES = ("Standard", "Express", "Pick up in store")
STREETS = ("Oak Street", "Mill Lane", "Harbor Road", "Park Avenue", "Station Road", "Cedar Close")
_PRODUCTS = (
    ("Backpack", "bag_personal"),
    ("Bike helmet", "bicycle"),
    ("Candle", "candle"),
    ("Coffee mug", "coffee"),
    ("Desk lamp", "desk_lamp"),
    ("Headphones", "headphones"),
    ("Kettle", "kettle"),
    ("Keyboard", "keyboard"),
    ("Notebook", "notebook"),
    ("Running shoes", "shoe_sneaker"),
    ("Speaker", "speaker"),
    ("Sunglasses", "sunglasses"),
    ("T-shirt", "tshirt_crew"),
    ("Tent", "tent"),
    ("Toaster", "toaster"),
    ("Umbrella", "umbrella"),
    ("Watch", "watch"),
)


def _products(random: Random) -> list[Record]:
    return [
        {
            "name": name,
            "icon": icon,
            "price": random.randint(6, 95),
            "rating": f"{random.randint(31, 49) / 10}",
            "in_cart": 0,
            "wished": False,
        }
        for name, icon in random.sample(_PRODUCTS, random.randint(11, 16))
    ]


def _prefs(random: Random) -> Record:
    return {"address": f"{random.randint(2, 180)} {random.choice(STREETS)}", "newsletter": coin(random)}


def _items(scope: Scope) -> str:
    return ", ".join(f"{row['in_cart']} x {row['name']}" for row in scope.rows("products") if row["in_cart"])


def _total(scope: Scope) -> int:
    return sum(int(row["in_cart"]) * int(row["price"]) for row in scope.rows("products"))


def _empty_cart(store: Store, _: Record) -> None:
    store["products"] = {key: {**row, "in_cart": 0} for key, row in store["products"].items()}


_PRODUCT = Row("{name}", "Rated {rating}", "{icon}", do=(Go("product"),), trailing="${price}")
_ACCOUNT = (
    link("Your orders", "orders", icon="package_variant_closed"),
    link("Delivery address", "address", "{address}", "home_outline"),
    switch("Newsletter", "newsletter", icon="email_outline"),
)
_CART = opens("Cart", "cart", "cart_outline")

APP = App(
    "Shop",
    "org.virtualphone.shop",
    "shopping",
    "#b4491f",
    prefs=_prefs,
    tables=(Table("products", _products), Table("orders", lambda _: [])),
    screens=(
        Screen(
            "storefront",
            "Shop",
            actions=(_CART,),
            tabs=(
                Tab("Browse", (search("Search products"), Rows("products", _PRODUCT)), "storefront_outline"),
                Tab("Wishlist", (Rows("products", _PRODUCT, lambda row, _: bool(row["wished"])),), "heart_outline"),
                Tab("Account", _ACCOUNT, "account_outline"),
            ),
        ),
        Screen(
            "product",
            "{name}",
            (Picture("{icon}"), Label("${price}", "display"), Label("Rated {rating} of 5. Free returns for 30 days.")),
            about_record=True,
            actions=(
                Button("Add to wishlist", (Set("wished", True),), "heart_outline", lambda row: not row["wished"]),
                Button("Remove from wishlist", (Set("wished", False),), "heart", lambda row: bool(row["wished"])),
                _CART,
            ),
            footer=(Button("Add to cart", (Add("in_cart"), Snack("Added to cart")), id="add_to_cart"),),
        ),
        Screen(
            "cart",
            "Cart",
            (
                Rows(
                    "products",
                    Stepper("{name}", "in_cart", 0, 99),
                    lambda row, _: bool(row["in_cart"]),
                    empty="Your cart is empty",
                ),
                Row("Total", trailing=lambda scope: f"${_total(scope)}"),
            ),
            footer=(Button("Go to checkout", (Go("checkout"),), when=lambda scope: _total(scope) > 0),),
        ),
        Screen(
            "checkout",
            "Checkout",
            (
                Row("{items}", "To {address}", trailing="${total}"),
                heading("Delivery"),
                Radios("delivery", DELIVERIES),
                checkbox("Gift wrap", "gift_wrap"),
            ),
            footer=(Button("Place order", (Save(),), id="place_order"),),
            form=Form(
                "orders",
                {"items": _items, "total": _total, "delivery": "Standard", "gift_wrap": False},
                irreversible="pay",
                after=_empty_cart,
                done="Thank you for your order",
            ),
        ),
        Screen("orders", "Your orders", (Rows("orders", Row("{items}", "{delivery}", trailing="${total}")),)),
        text_dialog("address", "Delivery address", Field("Street and number", "address"), ok="Save"),
    ),
)
