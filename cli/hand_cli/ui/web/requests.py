"""What a page may ask, besides its seat's actions. `{"do": "add_bot"}` is an `AddBotRequest`."""

from typing import Literal

from msgspec import Struct

from hand_cli.present.home import Role
from hand_cli.present.seat.actions import Number, SeatAction, Tagged
from hand_cli.present.setup import Purpose, SetupValue

Lang = Literal["en", "ar"]


class CookieSetup(Struct, frozen=True):
    """The last setup, as the first release kept it in the browser."""

    variant: str
    seats: int
    rounds: int | str | None
    level: str
    hints: bool
    house: dict[str, bool | int | str]


class PageHello(Struct, frozen=True):
    """A socket's first message."""

    token: str
    lang: Lang = "en"
    setup: CookieSetup | None = None


# One request a line reads as the list that this is.
# ruff: noqa: E701
# fmt: off

# Anyone may ask these.
class PulseRequest(Tagged, frozen=True): ...
class LanguageRequest(Tagged, frozen=True): lang: Lang
class SignsRequest(Tagged, frozen=True): signs: Literal["highest_wins", "lowest_wins"]
class RenameRequest(Tagged, frozen=True): name: str

# Only the computer's own page may ask these.
class HomeRequest(Tagged, frozen=True): ...
class QuitRequest(Tagged, frozen=True): ...
class SoloRequest(Tagged, frozen=True): ...
class ResumeRequest(Tagged, frozen=True): id: str
class ReplayRequest(Tagged, frozen=True): id: str
class ReviewRequest(Tagged, frozen=True): ...
class InviteRequest(Tagged, frozen=True): ...
class AddPhoneRequest(Tagged, frozen=True): ...
class JoinRequest(Tagged, frozen=True):
    code: str
    role: Role = "join"
    table: str = ""  # A table nearby, or else an address.
    address: str = ""

# In the setup form.
class OpenSetupRequest(Tagged, frozen=True): purpose: Purpose
class CloseSetupRequest(Tagged, frozen=True): ...
class SubmitSetupRequest(Tagged, frozen=True): ...
class PresetRequest(Tagged, frozen=True): name: str | None
class EditSetupRequest(Tagged, frozen=True):
    key: str
    value: SetupValue

# In the replay viewer.
class StepRequest(Tagged, frozen=True): by: Literal[-1, 1]
class EyesRequest(Tagged, frozen=True): seat: Number | None
class SeekRequest(Tagged, frozen=True):
    round: Number
    turn: Number

# At a table. Each is the intent of the same name.
class ReadyRequest(Tagged, frozen=True): ready: bool
class AddBotRequest(Tagged, frozen=True): level: str
class UnseatRequest(Tagged, frozen=True): seat: Number
class SayRequest(Tagged, frozen=True): text: str
class AutoplayRequest(Tagged, frozen=True): level: str | None
class StopRequest(Tagged, frozen=True): agree: bool = True
class LeaveRequest(Tagged, frozen=True): ...
class AgainRequest(Tagged, frozen=True): ...
class SwapSeatsRequest(Tagged, frozen=True):
    first: Number
    second: Number

# fmt: on

PersonalRequest = LanguageRequest | SignsRequest | RenameRequest
GoRequest = HomeRequest | QuitRequest | SoloRequest | JoinRequest | ResumeRequest | ReplayRequest
AppRequest = GoRequest | ReviewRequest | InviteRequest | AddPhoneRequest
FormRequest = (
    OpenSetupRequest | CloseSetupRequest | SubmitSetupRequest | PresetRequest | EditSetupRequest
)
ViewerRequest = StepRequest | EyesRequest | SeekRequest
OwnerRequest = AppRequest | FormRequest | ViewerRequest
LobbyRequest = ReadyRequest | AddBotRequest | UnseatRequest | SwapSeatsRequest
IntentRequest = (
    LobbyRequest | SayRequest | AutoplayRequest | StopRequest | LeaveRequest | AgainRequest
)
PageRequest = PulseRequest | PersonalRequest | OwnerRequest | IntentRequest | SeatAction
