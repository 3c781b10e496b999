"""A judge's saved replies, read just as a live model's are."""

from dataclasses import dataclass
from typing import Literal

from pipeline.backends.recorded import saved_for
from pipeline.configuration import Config
from pipeline.contracts import Outcome, Rating
from pipeline.environment import Environment
from pipeline.judges.judge import Assessor, Case, Preference, Submission
from pipeline.judges.model import CRITERIA, Criteria, read_preference, read_ratings
from pipeline.providers.model import Completion

# By record id, then field id, then the label rated or, of a pair, the label shown first.
Replies = dict[str, dict[str, dict[str, str]]]


class RecordedJudgeConfig(Config):
    sources = ("judges/judge.py", "judges/model.py", "judges/recorded.py")

    backend: Literal["recorded"]
    criteria: Criteria = CRITERIA
    ratings: Replies = {}
    preferences: Replies = {}

    def open(self, environment: Environment) -> Assessor:
        return RecordedAssessor(self)


@dataclass(frozen=True)
class RecordedAssessor:
    config: RecordedJudgeConfig

    def rate(self, case: Case, submission: Submission) -> list[Rating]:
        reply = _replay(self.config.ratings, case, submission)
        return read_ratings(reply, self.config.criteria, case)

    def prefer(self, case: Case, first: Submission, second: Submission) -> Preference:
        return read_preference(_replay(self.config.preferences, case, first))


def _replay(replies: Replies, case: Case, submission: Submission) -> Completion:
    saved = saved_for(replies, case.document).get(case.field.id, {})
    if submission.label not in saved:
        return Completion(Outcome.FAILED, error="No reply was saved for this answer.")
    return Completion(Outcome.ANSWERED, saved[submission.label])
