"""The two kinds of run. Both end with a calm turn in every conversation, to show that none is locked."""

from functools import partial

from tests.simulation import faults
from tests.simulation.customers import Customer, work_the_desk
from tests.simulation.invariants import INVARIANTS
from tests.simulation.promises import PROMISES
from tests.simulation.world import World

MODES = ("facts", "prose")
_LEASE_SECONDS = 30


def storm(seed, seconds=180):
    """Everyone at once, under random faults. Every third seed answers in prose."""
    world = World(seed, customers=5, answers="prose" if seed % 3 == 2 else "facts")
    visits = [partial(Customer(world, person).visit, seconds) for person in world.history.people]
    world.run(faults.Weather(world.rng, seconds), *visits, partial(work_the_desk, world, seconds))
    return _finish(world)


def errand(fault_for, answers):
    """One customer asks, disputes, confirms, cancels and hands off, retrying until each is done."""
    world = World(seed=0, customers=1, answers=answers)
    customer = Customer(world, world.history.people[0])

    def steps():
        yield customer.question("What is my balance?", "My PIN is 82-64.")
        yield customer.question("I was charged twice")
        yield customer.decision("confirm")
        yield customer.question("The $64.10 one is wrong")
        yield customer.decision("cancel")
        yield customer.question("I want a person")
        yield customer.handoff("lost_card")

    world.run(fault_for, lambda: [customer.until_answered(request) for request in steps()])
    return _finish(world)


def sweep(wanted, answers):
    """The errand once for each fault, at each of its calls that can meet that fault."""
    calm = errand(faults.calm, answers)
    calls = [call for request in calm.requests[: calm.requests_before_the_calm] for call in request.calls]
    for step, call in enumerate(calls):
        for fault in faults.possible(call.operation):
            if fault in wanted:
                yield f"{answers}, {fault} at call {step}", errand(faults.Once(fault, step), answers)


def broken(history):
    checks = (*PROMISES, *INVARIANTS)
    return [f"{check.__name__}: {where}: {why}" for check in checks for where, why in check(history)]


def _finish(world):
    history = world.history
    history.requests_before_the_calm = len(history.requests)

    def visit_every_conversation():
        world.clock.sleep(_LEASE_SECONDS)
        for conversation, request in {w.pk: w.request for w in history.records("turn_started")}.items():
            customer = Customer(world, request.person)
            customer.account, customer.conversation = request.account, conversation
            sent = world.send(customer.question("Hello"))
            if sent.status == 429:
                world.clock.sleep(60)
                sent = world.send(customer.question("Hello"))
            history.last_turns.append(sent)

    world.run(faults.calm, visit_every_conversation)
    return history
