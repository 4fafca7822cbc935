"""A program that hands the Host its own namespaces, and sockets made in them: `socket_maker.py FAMILY COUNT`."""

import os
import socket
import sys

if __name__ == "__main__":
    family, count = map(int, sys.argv[1:])
    namespaces = [os.open(f"/proc/self/ns/{kind}", os.O_RDONLY) for kind in ("user", "net")]
    sockets = [socket.socket(family).detach() for _ in range(count)]
    socket.send_fds(socket.socket(fileno=0), [b"."], [*namespaces, *sockets])
