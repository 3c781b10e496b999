from metis_review.runs.access import access_candidate
from metis_review.trials import actions
from metis_review.trials.protocol import Protocol

ARMS = {"controller": "paralegal", "disagreement": "paralegal-2"}


def protocol(firm, arms=ARMS, panel="attorney", **terms):
    return Protocol(
        reviewers={arm: [firm.member(who).user_id] if who else [] for arm, who in arms.items()},
        panel=[firm.member(panel).user_id],
        **{"matters": 60, "budget": 4, "unit": "questions", "drawn": 12} | terms,
    )


def register(firm, by="attorney", **terms):
    agent = access_candidate(firm.operator, "agent")
    trial = actions.register_trial(firm.actor(by), agent, protocol(firm, **terms))
    firm.work()
    return trial


def abandoned(firm):
    agent, attorney = access_candidate(firm.operator, "agent"), firm.actor("attorney")
    actions.abandon_trial(attorney, actions.register_trial(attorney, agent, protocol(firm)), "Why.")
