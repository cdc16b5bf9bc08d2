"""The built site on a plain file server, under a path."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


class StaticHost:
    """Serves `folder`/dice. `asked` lists the paths requested, and those that end in `broken` get a 503."""

    def __init__(self, folder):
        self.asked, self.broken = [], ()
        host = self

        class Handler(SimpleHTTPRequestHandler):
            def do_GET(self):
                host.asked.append(self.path)
                if self.path.endswith(host.broken):
                    self.send_error(503)
                else:
                    super().do_GET()

            def log_message(self, *words):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder))
        self._server.handle_error = lambda *request: None  # a page that closes leaves its downloads
        self.url = f"http://127.0.0.1:{self._server.server_port}/dice"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()
