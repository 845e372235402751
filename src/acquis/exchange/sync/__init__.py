"""Sharing a brain through git.

    fetch ─▶ [ lock: commit ─▶ merge ─▶ apply the rules ─▶ commit ] ─▶ push, or start again

Git stores and carries the files but never merges them: `merge` does, by what they mean. Commits are
built beside the user's index, from the brain's own files only. Every step can be repeated, so the
next sync finishes one that was killed.
"""
