"""Checks on text that comes from outside: pure functions, each linear in the size of its input."""

from acquis.safety.characters import visible
from acquis.safety.orders import gives_orders
from acquis.safety.secrets import find_secrets, redact
from acquis.safety.sensitive import sensitivity

__all__ = ["find_secrets", "gives_orders", "redact", "sensitivity", "visible"]
