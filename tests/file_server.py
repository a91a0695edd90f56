"""A loopback web server that answers for files as Apache does, and can be made to fail."""

import hashlib
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.answer()

    def do_GET(self):
        body = self.answer()[: self.server.break_after_bytes]
        self.server.sent_bytes += len(body)
        self.wfile.write(body)

    def answer(self):
        if self.path not in self.server.files:
            self.send_error(404)
            return b""
        content = self.server.files[self.path]
        etag = f'"{hashlib.md5(content).hexdigest()}"'
        asked = re.fullmatch(r"bytes=(\d+)-", self.headers.get("Range", ""))
        start = int(asked[1]) if asked and self.server.ranges and self.headers["If-Range"] == etag else 0
        if start and start >= len(content):
            self.send_response(416)
            self.send_header("Content-Range", f"bytes */{len(content)}")
        elif start:
            self.send_response(206)
            self.send_header("Content-Range", f"bytes {start}-{len(content) - 1}/{len(content)}")
        else:
            self.send_response(200)
        self.send_header("ETag", etag)
        self.send_header("Content-Length", str(len(content[start:])))
        self.end_headers()
        return content[start:]

    def log_message(self, *arguments):
        pass


@contextmanager
def serve_files(files):
    """`files` maps a URL's path to its bytes."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.ranges, server.break_after_bytes, server.sent_bytes = files, True, None, 0
        server.url = f"http://127.0.0.1:{server.server_port}"
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
