import ipaddress
import socket
import threading
import webbrowser

import click

from visionqa.cli import startup, worker


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), help="Default: 8000, or a free port if that is taken.")
@click.option("--no-open", is_flag=True, help="Do not open a browser.")
@click.option("--no-demo", is_flag=True, help="Do not serve the demo shop or add its experiment.")
def command(host: str, port: int | None, no_open: bool, no_demo: bool) -> None:
    """Start the dashboard, with a worker unless REDIS_URL is set."""
    listener = _listen(host, port)
    from daphne.endpoints import build_endpoint_description_strings
    from daphne.server import Server  # before Django, because it installs Twisted's reactor

    startup.set_up(pages=True)
    from django.conf import settings

    from experiments.demo import showcase
    from visionqa.asgi import application
    from visionqa.engine import guard

    address, port = listener.getsockname()[:2]
    guard.announce_dashboard(address, port)
    if ipaddress.ip_address(address).is_unspecified:
        host = "127.0.0.1"
    elif ":" in host:
        host = f"[{host}]"
    settings.ALLOWED_HOSTS.append(host)
    link = startup.sign_in_url(port, host)
    if not settings.REDIS_URL:
        worker.start()
        if not no_demo:
            showcase.start()

    def announce() -> None:
        click.echo(f"VisionQA is at {startup.server_url(port, host)}/")
        if not settings.REDIS_URL:  # a team server's output goes to logs that others read
            click.echo(f"Sign in, once, with {link}")
        if not no_open:
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()

    listener.close()
    startup.interrupt_on_signals()  # Twisted takes over only a SIGINT that is not ignored
    endpoints = build_endpoint_description_strings(host=address, port=port)
    server = Server(application, endpoints=endpoints, ready_callable=announce)
    server.run()
    worker.stop_now(1 if server.abort_start else 0)


def _listen(host: str, port: int | None) -> socket.socket:
    """Holds the port while the server starts, so that one in use is reported at once."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in (startup.DEFAULT_PORT, 0) if port is None else (port,):
        try:
            return socket.create_server((host, candidate), family=family)
        except OSError as error:
            reason = error.strerror
    raise startup.BadInput(f"--host and --port: cannot listen there. {reason}.")
