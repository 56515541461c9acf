"""The two clients. Each carries out the same plans in its own way."""

import asyncio
import copy
import functools
import inspect
import sys
import time
from collections.abc import Callable, Coroutine, Generator
from typing import Any, Concatenate, NoReturn, ParamSpec, TypeVar, cast

from . import _arguments
from ._calls import bls, encryption, group, ibe, info, pairing, proof, recovery, signer
from ._channel import Channel
from ._credentials import Tls, Tokens
from ._plan import Plan, Reply, Send, Session

P = ParamSpec("P")
T = TypeVar("T")
EitherClient = TypeVar("EitherClient", bound="BaseClient")
SomeClient = TypeVar("SomeClient", bound="Client")
SomeAsyncClient = TypeVar("SomeAsyncClient", bound="AsyncClient")

_DEFAULT_TIMEOUT = 30.0


def _blocking(call: Callable[Concatenate[Session, P], Plan[T]]) -> "Callable[Concatenate[Client, P], T]":
    def method(self: "Client", /, *args: P.args, **kwargs: P.kwargs) -> T:
        plan = call(self._session, *args, **kwargs)
        reply: Reply = None
        while True:
            try:
                step = plan.send(reply)
            except StopIteration as done:
                return cast(T, done.value)
            if isinstance(step, Send):
                reply = self._channel.send(step, self._tokens)
            else:
                reply = None
                time.sleep(step.seconds)

    _describe(method, call)
    return method


def _awaitable(
    call: Callable[Concatenate[Session, P], Plan[T]],
) -> "Callable[Concatenate[AsyncClient, P], Coroutine[Any, Any, T]]":
    def method(self: "AsyncClient", /, *args: P.args, **kwargs: P.kwargs) -> Coroutine[Any, Any, T]:
        coroutine: Any = call_async(self, call, *args, **kwargs)
        # For the warning about a call that was never awaited.
        coroutine.__qualname__ = f"AsyncClient.{call.__name__}"
        return _Pending(coroutine)

    _describe(method, call)
    if sys.version_info >= (3, 12):
        inspect.markcoroutinefunction(method)
    return method


async def call_async(
    client: "BaseClient", call: Callable[Concatenate[Session, P], Plan[T]], /, *args: P.args, **kwargs: P.kwargs
) -> T:
    """Makes a call on the event loop, with a client of either kind."""
    plan = call(client._session, *args, **kwargs)
    reply: Reply = None
    while True:
        try:
            step = plan.send(reply)
        except StopIteration as done:
            return cast(T, done.value)
        if isinstance(step, Send):
            reply = await client._channel.send_async(step, client._tokens)
        else:
            reply = None
            await asyncio.sleep(step.seconds)


def _describe(method: Any, call: Callable[..., Any]) -> None:
    """Gives `help()` the plan's name, text and parameters, with the type of its result."""
    functools.update_wrapper(method, call, assigned=("__name__", "__doc__"))
    method.__qualname__ = call.__name__
    signature = inspect.signature(call)
    _, *parameters = signature.parameters.values()
    method.__signature__ = signature.replace(
        parameters=[inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY), *parameters],
        return_annotation=signature.return_annotation.__args__[-1],
    )


class _Pending(Coroutine[Any, Any, T]):
    """A coroutine with no truth value. A plain one is truthy, so a forgotten `await` would pass a forgery."""

    def __init__(self, coroutine: Coroutine[Any, Any, T]) -> None:
        self._coroutine = coroutine

    def __bool__(self) -> NoReturn:
        raise TypeError("this call has not been awaited")

    def __getattr__(self, name: str) -> Any:
        """Task groups and debuggers look at a coroutine's frame and name."""
        return getattr(self._coroutine, name)

    def __await__(self) -> Generator[Any, None, T]:
        return self._coroutine.__await__()

    def send(self, value: Any, /) -> Any:
        return self._coroutine.send(value)

    def throw(self, *exception: Any) -> Any:
        return self._coroutine.throw(*exception)

    def close(self) -> None:
        self._coroutine.close()


class BaseClient:
    def __init__(
        self,
        target: str,
        *,
        timeout: float = _DEFAULT_TIMEOUT,
        tls: Tls | None = None,
        token: str | None = None,
        allow_plaintext: bool = False,
    ) -> None:
        self._session = Session(_arguments.seconds(timeout, "timeout"))
        self._channel = Channel(target, tls)
        self._owns_channel = True
        self._tokens = Tokens(may_be_sent=self._channel.is_private or allow_plaintext is True)
        if token is not None:
            self._tokens = self._tokens.with_bearer(token)

    def for_user(self: EitherClient, user_token: str) -> EitherClient:
        """A client whose calls also carry an end user's JWT. It borrows this one's connection, and needs no closing."""
        client = copy.copy(self)
        client._tokens, client._owns_channel = self._tokens.with_user(user_token), False
        return client

    def _close(self) -> None:
        if self._owns_channel:
            self._channel.close()


class Client(BaseClient):
    """A blocking client, which threads may share.

    `target` is "host:port" or another gRPC name; calls take turns over all of its addresses. `timeout` is the
    default for each call, in seconds, and covers all the requests and retries that the call needs. `token` is
    a bearer token; beyond loopback it needs `tls`, unless `allow_plaintext` is set.
    """

    check_pairings = _blocking(pairing.check_pairings)
    compute_pairings = _blocking(pairing.compute_pairings)
    multi_scalar_multiply = _blocking(group.multi_scalar_multiply)
    hash_to_curve = _blocking(group.hash_to_curve)
    convert_points = _blocking(group.convert_points)
    get_curve_parameters = _blocking(group.get_curve_parameters)
    verify_groth16 = _blocking(proof.verify_groth16)
    verify_kzg = _blocking(proof.verify_kzg)
    verify = _blocking(bls.verify)
    aggregate_verify = _blocking(bls.aggregate_verify)
    fast_aggregate_verify = _blocking(bls.fast_aggregate_verify)
    verify_possession = _blocking(bls.verify_possession)
    aggregate_signatures = _blocking(bls.aggregate_signatures)
    aggregate_public_keys = _blocking(bls.aggregate_public_keys)
    get_public_parameters = _blocking(ibe.get_public_parameters)
    extract_keys = _blocking(ibe.extract_keys)
    get_info = _blocking(info.get_info)
    list_keys = _blocking(info.list_keys)
    recover_keys = _blocking(recovery.recover_keys)
    encrypt = _blocking(encryption.encrypt)
    decrypt = _blocking(encryption.decrypt)
    inspect_ciphertexts = _blocking(encryption.inspect_ciphertexts)
    get_public_key = _blocking(signer.get_public_key)
    sign = _blocking(signer.sign)
    blind_sign = _blocking(signer.blind_sign)
    recover_signatures = _blocking(recovery.recover_signatures)

    def close(self) -> None:
        """Closes the connections. Calls in progress, and later ones, raise RuntimeError."""
        self._close()

    def __enter__(self: SomeClient) -> SomeClient:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<pairingd.Client {self._channel.target}>"


class AsyncClient(BaseClient):
    """`Client` for asyncio. Cancelling a call also ends its work on the server."""

    check_pairings = _awaitable(pairing.check_pairings)
    compute_pairings = _awaitable(pairing.compute_pairings)
    multi_scalar_multiply = _awaitable(group.multi_scalar_multiply)
    hash_to_curve = _awaitable(group.hash_to_curve)
    convert_points = _awaitable(group.convert_points)
    get_curve_parameters = _awaitable(group.get_curve_parameters)
    verify_groth16 = _awaitable(proof.verify_groth16)
    verify_kzg = _awaitable(proof.verify_kzg)
    verify = _awaitable(bls.verify)
    aggregate_verify = _awaitable(bls.aggregate_verify)
    fast_aggregate_verify = _awaitable(bls.fast_aggregate_verify)
    verify_possession = _awaitable(bls.verify_possession)
    aggregate_signatures = _awaitable(bls.aggregate_signatures)
    aggregate_public_keys = _awaitable(bls.aggregate_public_keys)
    get_public_parameters = _awaitable(ibe.get_public_parameters)
    extract_keys = _awaitable(ibe.extract_keys)
    get_info = _awaitable(info.get_info)
    list_keys = _awaitable(info.list_keys)
    recover_keys = _awaitable(recovery.recover_keys)
    encrypt = _awaitable(encryption.encrypt)
    decrypt = _awaitable(encryption.decrypt)
    inspect_ciphertexts = _awaitable(encryption.inspect_ciphertexts)
    get_public_key = _awaitable(signer.get_public_key)
    sign = _awaitable(signer.sign)
    blind_sign = _awaitable(signer.blind_sign)
    recover_signatures = _awaitable(recovery.recover_signatures)

    async def close(self) -> None:
        """Closes the connections. Calls in progress, and later ones, raise RuntimeError."""
        self._close()

    async def __aenter__(self: SomeAsyncClient) -> SomeAsyncClient:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    def __repr__(self) -> str:
        return f"<pairingd.AsyncClient {self._channel.target}>"
