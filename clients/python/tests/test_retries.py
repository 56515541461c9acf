"""Retries, deadlines and balancing, with real servers that are overloaded, suspended, killed and restarted."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from pairingd import Client, DeadlineExceededError, UnavailableError
from reference import POP, pattern, signed
from support import Connect, Serve, all_of, eventually, metric, pause, reach_all, requests


def is_right(client: Client, count: int = 4) -> bool:
    verdicts = client.verify([signed(valid=valid) for valid in pattern(count)], suite=POP)
    return [bool(verdict) for verdict in verdicts] == pattern(count)


def test_calls_take_turns_over_the_replicas(serve: Serve, connect: Connect) -> None:
    servers = serve(), serve(), serve()
    client = connect(all_of(*servers))
    reach_all(client, *servers)
    assert all(is_right(client) for _ in range(12))
    assert [requests(server, "Verify") for server in servers] == [4, 4, 4]


def test_calls_shed_by_an_overloaded_server_are_answered_in_the_end(serve: Serve, connect: Connect) -> None:
    server = serve(max_queued_seconds=0.001)
    client = connect(server.address)
    with ThreadPoolExecutor(6) as pool:

        def flood() -> float:
            assert all(pool.map(is_right, [client] * 6, [32] * 6))
            return requests(server, "Verify", "UNAVAILABLE")

        eventually(flood)


def test_a_call_whose_replica_is_killed_moves_to_another(serve: Serve, connect: Connect) -> None:
    doomed, survivor = serve(), serve()
    client = connect(all_of(doomed, survivor))
    reach_all(client, doomed, survivor)
    assert is_right(client)
    before = requests(survivor, "Verify")
    pause(doomed)
    with ThreadPoolExecutor(4) as pool:
        calls = [pool.submit(is_right, client) for _ in range(4)]
        eventually(lambda: sum(call.done() for call in calls) == 2)
        doomed.process.kill()
        assert all(call.result() for call in calls)
    assert requests(survivor, "Verify") == before + 4


def test_a_call_waits_out_a_restart(serve: Serve, connect: Connect) -> None:
    old = serve()
    client = connect(old.address)
    assert is_right(client)
    old.stop()
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(is_right, client)
        new = serve(listen=old.address)
        assert call.result()
    assert requests(new, "Verify") == 1


def test_a_server_that_stays_down_is_unavailable_with_the_cause(serve: Serve, connect: Connect) -> None:
    server = serve()
    server.stop()
    with pytest.raises(UnavailableError, match=r"timeout of 1 s.*refused"):
        connect(server.address, timeout=1).get_info()


def test_a_silent_server_meets_the_timeout_of_the_client_or_of_the_call(serve: Serve, connect: Connect) -> None:
    server = serve()
    client = connect(server.address, timeout=0.2)
    client.get_info(timeout=30)
    pause(server)
    with pytest.raises(DeadlineExceededError, match=r"timeout of 0\.2 s"):
        client.get_info()
    start = time.monotonic()
    with pytest.raises(DeadlineExceededError, match=r"timeout of 0\.4 s"):
        client.get_info(timeout=0.4)
    assert time.monotonic() - start > 0.3


def test_one_timeout_covers_all_the_requests_of_a_batch(serve: Serve, connect: Connect) -> None:
    client = connect(serve(max_items=1).address)
    with pytest.raises((DeadlineExceededError, UnavailableError), match=r"timeout of 0\.5 s"):
        client.verify([signed()] * 5_000, suite=POP, timeout=0.5)


def test_closing_a_client_ends_its_calls_and_its_connection(serve: Serve, connect: Connect) -> None:
    server = serve()
    client = connect(server.address)
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(client.extract_keys, "dev-ibe", [b"%d" % i for i in range(60_000)])
        eventually(lambda: metric(server, "pairingd_queued_cpu_seconds"))
        client.close()
        with pytest.raises(RuntimeError, match="closed"):
            call.result()
    eventually(lambda: metric(server, "pairingd_connections") == 0)
