"""Lessons and votes from the commands that an agent ran. All of it is pure.

output ─▶ errors ─▶ refusals ─▶ fixes ─▶ votes ─▶ findings ─▶ lessons
          (what it   (whose      (what    (what    (kept for   (their id
          says)      fault)      worked)  follows) a session)  and text)
"""
