"""Runs Paddle in a child process, because some bad arguments crash it or corrupt its heap."""

import multiprocessing
import os

import numpy as np
import paddle
from outcome import CRASHED, Outcome


def to_paddle(value):
    return paddle.to_tensor(value) if isinstance(value, np.ndarray) else value


def serve(connection):
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # A crash prints pages of stack.
    paddle.disable_signal_handler()
    while True:
        function, arguments = connection.recv()
        try:
            result = function(**{name: to_paddle(value) for name, value in arguments.items()})
            connection.send(Outcome([result.numpy()]))
        except Exception as error:
            connection.send(Outcome(error=f"{type(error).__name__}: {' '.join(str(error).split())}"))


class PaddleProcess:
    def __init__(self):
        self.child = None

    def call(self, function, arguments):
        if self.child is None:
            context = multiprocessing.get_context("fork")
            self.connection, other_end = context.Pipe()
            self.child = context.Process(target=serve, args=(other_end,), daemon=True)
            self.child.start()
            other_end.close()
        self.connection.send((function, arguments))
        try:
            if self.connection.poll(20):
                return self.connection.recv()
        except (EOFError, ConnectionError):
            pass
        self.stop()
        return Outcome(error=CRASHED)

    def stop(self):
        if self.child is not None:
            self.child.kill()
            self.child.join()
            self.child = None
