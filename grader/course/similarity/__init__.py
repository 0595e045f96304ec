"""Find the submissions that are most alike, as evidence for staff. No grade depends on it.

`works` collects the code, and `fingerprints` reduces it to what a disguise leaves. `index` weighs
that by how rare it is, `ranking` scores the pairs, and `overlap` finds what to show of one.
docs/reference/similarity.md has the method and its measurements.
"""
