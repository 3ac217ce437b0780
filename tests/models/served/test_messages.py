import base64
import io

from PIL import Image

from backtrack_agent.models.protocol import Prompt
from backtrack_agent.models.served.messages import Messages


def url_of(messages, picture):
    return messages.of(Prompt("generator", (picture, "Go on.")))[-1]["content"][0]["image_url"]["url"]


def test_a_picture_is_encoded_once_and_never_taken_for_another():
    messages, pictures = Messages(), [Image.new("L", (8, 8), 20 * shade) for shade in range(12)]
    for picture in (*pictures, *reversed(pictures)):
        url = url_of(messages, picture)
        assert url_of(messages, picture) is url
        sent = Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2])))
        assert sent.getpixel((0, 0))[0] == picture.getpixel((0, 0))
