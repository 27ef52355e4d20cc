"""A worker that is killed as it asks the model, or just after it has made a booking."""

import os
import sys

import uvicorn

from service.api import create_app
from service.sqlite import Store
from service.storage import AsyncPostgresStore
from service.tests.scripted import Scripted
from service.tests.small_agent import small_agent


def die(*arguments, **options):
    os.kill(os.getpid(), 9)


def put_and_die(put):
    async def both(*arguments):
        await put(*arguments)
        die()

    return both


Scripted.bind_tools = die
for store in (Store, AsyncPostgresStore):
    store.aput = put_and_die(store.aput)
app = create_app(agent=small_agent())
uvicorn.run(app, port=int(sys.argv[1]), loop="asyncio:SelectorEventLoop")
