"""Inputs and expected values from py_ecc and arkworks, which share no code with the server."""

import functools
import hashlib

from pairingd import Ciphersuite, Curve, Group, PublicParameters
from py_arkworks_bls12381 import GT, G1Point, G2Point, Scalar
from py_ecc import optimized_bls12_381, optimized_bn128
from py_ecc.bls import G2ProofOfPossession
from py_ecc.bls.g2_primitives import G1_to_pubkey
from py_ecc.bls.hash_to_curve import hash_to_G1

POP = Ciphersuite.BLS12_381_MIN_PK_POP
CURVE = Curve.BLS12_381
ORDER = optimized_bls12_381.curve_order

sign = functools.cache(G2ProofOfPossession.Sign)
prove_possession = functools.cache(G2ProofOfPossession.PopProve)


def g1(scalar: int) -> bytes:
    """Also the MIN_PK public key of that secret."""
    return bytes((G1Point() * Scalar(scalar)).to_compressed_bytes())


def g2(scalar: int) -> bytes:
    return bytes((G2Point() * Scalar(scalar)).to_compressed_bytes())


def gt(scalar: int) -> bytes:
    """Arkworks writes the lowest coefficient first, little-endian; the server's layout is the mirror image."""
    return bytes.fromhex(str(GT.pairing(G1Point() * Scalar(scalar), G2Point())))[::-1]


@functools.cache
def evm(curve: Curve, group: Group, scalar: int) -> bytes:
    """EIP-2537 pads each number to 64 bytes. EIP-197 does not, and has the imaginary part first."""
    library, width, order = (optimized_bls12_381, 64, 1) if curve is CURVE else (optimized_bn128, 32, -1)
    point = library.normalize(library.multiply(getattr(library, group.name), scalar))
    numbers = point if group is Group.G1 else [part for coordinate in point for part in coordinate.coeffs[::order]]
    return b"".join(int(number).to_bytes(width, "big") for number in numbers)


@functools.cache
def signed(*, valid: bool = True) -> tuple[bytes, bytes, bytes]:
    return g1(1), b"pay 10" if valid else b"pay 99", sign(1, b"pay 10")


def pattern(count: int) -> list[bool]:
    """Which items are valid: there is no period, so that any reordering of pieces shows."""
    return [i.bit_count() % 2 == 0 for i in range(count)]


def hash_to_g1(message: bytes, dst: bytes) -> G1Point:
    return G1Point.from_compressed_bytes(G1_to_pubkey(hash_to_G1(message, dst, hashlib.sha256)))


def sign_in_g1(secret: int, message: bytes, dst: bytes) -> bytes:
    return bytes((hash_to_g1(message, dst) * Scalar(secret)).to_compressed_bytes())


def is_key_of(identity: bytes, key: bytes, parameters: PublicParameters) -> bool:
    master = G2Point.from_compressed_bytes(parameters.master_public_key)
    expected = GT.pairing(hash_to_g1(identity, parameters.dst), master)
    return GT.pairing(G1Point.from_compressed_bytes(key), G2Point()) == expected
