from hand_p2p.node.discovery.neighbours import NODES_MAX, Neighbours
from hand_p2p.peer.messages.advert import Advert, Nearby


def node(port):
    return Nearby(Advert("3fa9", "Mona", "saudi", 4, 2, False, port), (("192.168.1.20", port),))


def test_we_do_not_look_ourselves_up_and_forget_a_node_that_says_goodbye():
    neighbours = Neighbours("hand-us")
    neighbours.hear("hand-old", node(1))
    for name, is_there in [("hand-us._tcp", True), ("hand-new", True), ("hand-old", False)]:
        neighbours.note(name, is_there)
    assert (neighbours.take_news(), neighbours.nearby) == (["hand-new"], ())
    assert not neighbours.has_news


def test_made_up_nodes_do_not_crowd_out_one_that_answers():
    neighbours = Neighbours("hand-us")
    neighbours.answers = lambda each: each == node(1)
    for port in range(1, 3 * NODES_MAX):
        neighbours.hear(f"hand-{port}", node(port))
    assert len(neighbours.nearby) == NODES_MAX and node(1) in neighbours.nearby


def test_on_another_network_every_node_is_looked_up_again():
    neighbours = Neighbours("hand-us")
    neighbours.hear("hand-1", node(1))
    neighbours.doubt_all()
    assert neighbours.take_news() == ["hand-1"]
