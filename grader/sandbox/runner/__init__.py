"""The runner is inside every sandbox. It runs commands under limits and grades nothing.

It reads a `Setup` and then `Step`s from stdin, and answers each step with a `Report` on stdout
(see protocol.py). Another session may follow. When stdin closes, for whatever reason, it kills
what it started and exits.

It runs on the sandbox's own Python (3.8 or later), and must start quickly. So it imports nothing
from `grader`, and none of the standard library's slow modules (json, re, typing, subprocess).
"""

RUNTIME = "/opt/grader/runtime"
"""The runtime is here in both real sandboxes."""
HEADER_CACHE = "/var/cache/grader"
"""A session that asks for the header cache finds it here. Our image lets anyone write there.

Docker gives a new volume the mode of the folder that it covers.
"""
HOST = "sandbox"
HOME = "/student"
"""This is the user's home in both real sandboxes. /home may hold the host's compiler."""
WRITABLE = {
    "/tmp": "size=128m,nr_inodes=4096,mode=1777",
    HOME: "size=32m,nr_inodes=4096,mode=1777",
    "/var/tmp": "size=32m,nr_inodes=4096,mode=1777",
    "/dev/shm": "size=64m,nr_inodes=4096,mode=1777",
}
"""Commands can write only to these folders, each of which is a tmpfs with these options."""
NETWORK_SETTINGS = {
    "net.ipv4.tcp_max_tw_buckets": "0",  # or a closed connection would keep its port from the next
    "net.ipv4.ip_unprivileged_port_start": "0",  # as some engines set it anyway
}
