"""The WebSocket service and the page that it serves."""
