"""A mistake in the arguments is named, before anything is sent."""

import math
import re
from collections.abc import Callable

import pytest
from pairingd import Client, Groth16Format, Group, KeyRef, Pair, PublicKey, Suite
from reference import CURVE, POP, g1, g2, signed
from support import Serve, requests

B = b"bytes"
IN_G1 = {"curve": CURVE, "group": Group.G1}
SNARKJS, GNARK = {"format": Groth16Format.SNARKJS}, {"format": Groth16Format.GNARK, "curve": CURVE}

MISTAKES: dict[str, Callable[[Client], object]] = {
    "items[1].public_key must be bytes, not a hex string; pass bytes.fromhex(value)": (
        lambda client: client.verify([(B, B, B), ("a1B2", B, B)], suite=POP)
    ),
    "items[0].public_keys[1] must be bytes, not a hex string; pass bytes.fromhex(value[2:])": (
        lambda client: client.fast_aggregate_verify([([B, "0xa1b2\r\n"], B, B)], suite=POP)
    ),
    "items[0][0].g2 must be bytes, not a hex string": lambda client: client.check_pairings([[(B, "ab")]], curve=CURVE),
    "items[0].message must be bytes, not str": lambda client: client.verify([(B, "hello", B)], suite=POP),
    "items[0].signature must be bytes, not NoneType": lambda client: client.verify([(B, B, None)], suite=POP),
    "items[0].message must be bytes, not int": lambda client: client.verify([(B, 5, B)], suite=POP),
    "(public_key, message, signature), but its length is 2": lambda client: client.verify([(B, B)], suite=POP),
    "not bytes; put a single tuple in a list too": lambda client: client.verify((B, B, B), suite=POP),
    "items[0] must be a tuple (public_key, proof), not set": lambda client: client.verify_possession([{B}], suite=POP),
    "items must be a list, not NoneType": lambda client: client.verify(None, suite=POP),
    "items[0] must be a list, not bytes": lambda client: client.aggregate_signatures([B, B], suite=POP),
    "identities must be a list, not str": lambda client: client.extract_keys("dev-ibe", "alice"),
    "identities[0] must be str or bytes, not int": lambda client: client.extract_keys("dev-ibe", [7]),
    "identities[0] has a lone surrogate": lambda client: client.extract_keys("dev-ibe", ["\ud800"]),
    "negate must be bool, not str": lambda client: client.check_pairings([[Pair(B, B, "false")]], curve=CURVE),
    "suite must be a pairingd.Ciphersuite, not Curve": lambda client: client.verify([], suite=CURVE),
    "suite.dst must be bytes": lambda client: client.verify([], suite=Suite(POP, dst=None)),
    "curve must be a pairingd.Curve, not str": lambda client: client.check_pairings([], curve="BLS12_381"),
    "items[0].scalars[1] must not be negative": lambda client: client.multi_scalar_multiply([([B], [1, -1])], **IN_G1),
    "items[0].scalars is empty; pass None": lambda client: client.multi_scalar_multiply([([B], iter([]))], **IN_G1),
    "items[0].scalars must be a list, not bytes": lambda client: client.multi_scalar_multiply([([B], B)], **IN_G1),
    "items[0].z must be int or big-endian bytes, not float": (
        lambda client: client.verify_kzg([(B, 1e76, 1, B)], curve=CURVE, setup=B)
    ),
    "setup must be a pairingd.KzgSetup, or a point": lambda client: client.verify_kzg([], curve=CURVE, setup=None),
    "items[0].public_inputs[0] must be int or big-endian bytes, not bool": (
        lambda client: client.verify_groth16(B, [(B, [True])], **GNARK)
    ),
    "verifying_key must be a pathlib.Path or bytes, not dict": lambda client: client.verify_groth16({}, [], **GNARK),
    "items[0].proof holds something that cannot be written as JSON": (
        lambda client: client.verify_groth16(B, [({"pi_a": B}, [])], **SNARKJS)
    ),
    "allow_forgeable_key must be bool, not str": (
        lambda client: client.verify_groth16(B, [], allow_forgeable_key="no", **SNARKJS)
    ),
    "accept_shares must be bool, not str": lambda client: client.sign("dev-sign", [B], accept_shares="no"),
    "blinded must be bool, not str": (
        lambda client: client.recover_signatures(PublicKey(public_key=B, suite=Suite(POP)), [], blinded="no")
    ),
    "key must be a name or a pairingd.KeyRef": lambda client: client.get_public_parameters(b"dev-ibe"),
    "key.version must be": lambda client: client.get_public_parameters(KeyRef("dev-ibe", version=0)),
    "key.fingerprint must have 32 bytes": lambda client: client.extract_keys(KeyRef("dev-ibe", fingerprint=b""), []),
    "timeout must be above 0": lambda client: client.get_info(timeout=math.nan),
    "timeout must be a number of seconds, not str": lambda client: client.get_info(timeout="5"),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_named_with_its_place(pairingd_client: Client, message: str) -> None:
    with pytest.raises((TypeError, ValueError), match=re.escape(message)):
        MISTAKES[message](pairingd_client)


def test_a_mistake_in_the_last_item_costs_no_request_and_is_not_quoted(serve: Serve) -> None:
    server = serve(max_items=1)
    with Client(server.address) as client, pytest.raises(TypeError) as mistake:
        client.verify([signed(), signed(), (B, "c0ffee", B)], suite=POP)
    assert "c0ffee" not in str(mistake.value)
    assert requests(server, "Verify") == 0


def test_generators_lists_and_buffers_are_taken(pairingd_client: Client) -> None:
    key, message, signature = signed()
    items = ([bytearray(key), memoryview(message), signature] for _ in range(2))
    assert [bool(verdict) for verdict in pairingd_client.verify(items, suite=POP)] == [True, True]
    assert pairingd_client.aggregate_signatures([map(bytearray, [g2(1), g2(2)])], suite=POP)[0] == g2(3)
    assert pairingd_client.aggregate_public_keys([[g1(1)]], suite=POP, timeout=math.inf)[0] == g1(1)


@pytest.mark.parametrize("target", ["", "http://localhost:1", "localhost:1\n", ["localhost:1"]])
def test_a_target_that_could_never_resolve_is_refused(target: str) -> None:
    with pytest.raises((TypeError, ValueError), match="target must be"):
        Client(target)
