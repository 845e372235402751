"""Other tools' files, read as advice. Text in, records out: nothing here touches the disk."""

from acquis.exchange.readers.advice import Advice, Found, LeftOut
from acquis.exchange.readers.document import read_advice

__all__ = ["Advice", "Found", "LeftOut", "read_advice"]
