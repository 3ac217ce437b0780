"""Made-up people and numbers, shared by the apps and the tasks."""

from random import Random

from backtrack_agent.phone.kit.data import format_phone

FIRST_NAMES = [
    "Aisha",
    "Ben",
    "Carlos",
    "Dana",
    "Elif",
    "Farid",
    "Grace",
    "Hugo",
    "Ines",
    "Jonas",
    "Keiko",
    "Liam",
    "Maya",
    "Noor",
    "Omar",
    "Priya",
    "Quinn",
    "Rosa",
    "Sam",
    "Tariq",
    "Uma",
    "Victor",
    "Wen",
    "Ximena",
    "Yusuf",
    "Zoe",
    "Anton",
    "Bianca",
    "Chidi",
    "Dmitri",
    "Esther",
    "Felix",
    "Greta",
    "Hana",
    "Ivan",
    "Julia",
]
LAST_NAMES = [
    "Adams",
    "Baker",
    "Chen",
    "Diaz",
    "Evans",
    "Fischer",
    "Garcia",
    "Haddad",
    "Ito",
    "Jensen",
    "Khan",
    "Lopez",
    "Moreau",
    "Novak",
    "Okafor",
    "Patel",
    "Rossi",
    "Silva",
    "Tanaka",
    "Weber",
    "Young",
]


def people(random: Random, count: int) -> list[str]:
    """Full names, no two with the same first name."""
    return [f"{first} {random.choice(LAST_NAMES)}" for first in random.sample(FIRST_NAMES, count)]


def phone_number(random: Random) -> str:
    """A number in the range that is kept for fiction."""
    return format_phone(f"{random.randint(201, 989)}55501{random.randint(0, 99):02d}")


def email_of(name: str) -> str:
    """An address at a domain that is kept for examples."""
    return f"{name.lower().replace(' ', '.')}@example.com"


def coin(random: Random, chance: float = 0.5) -> bool:
    """True with this chance."""
    return random.random() < chance
