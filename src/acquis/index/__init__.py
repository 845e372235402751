"""`.acquis/index.db`: a disposable copy of the files, kept for speed. It can only read them.

`index` is the way in. `database` opens and mends the file, `freshness` finds the files that
changed, `loading` turns those into `rows`, `shelving` into `words`, and `view` reads them back.
"""

from acquis.index.index import Index

__all__ = ["Index"]
