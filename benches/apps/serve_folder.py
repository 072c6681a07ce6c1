"""serve_folder.py PORT: serves the current folder on loopback."""

import sys
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

# A page may load 200 modules at once, and the default backlog of 5 would drop connections.
ThreadingHTTPServer.request_queue_size = 256
ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), SimpleHTTPRequestHandler).serve_forever()
