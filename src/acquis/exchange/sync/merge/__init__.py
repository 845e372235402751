"""Three-way merging of a brain's files by what they mean. Pure: bytes in, bytes out.

The sides are `base`, what both last agreed on; `mine`, this machine's; and `theirs`, the remote's.
Where either would do, theirs comes first, so that what is already shared does not move.
"""
