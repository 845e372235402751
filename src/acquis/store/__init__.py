"""Everything that changes a brain on disk: the inbox, the lock and the one commit."""
