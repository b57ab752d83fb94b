"""Every topic of vote. Their questions are put in this order."""

from hand_p2p.peer.votes.topic import Topic
from hand_p2p.peer.votes.topics.absence import Cover, Drop, Rejoin, Remove
from hand_p2p.peer.votes.topics.ending import Again, Stop
from hand_p2p.peer.votes.topics.seating import Admit, HandOver

TOPICS: tuple[type[Topic], ...] = (Rejoin, Drop, Stop, Remove, HandOver, Admit, Cover, Again)
