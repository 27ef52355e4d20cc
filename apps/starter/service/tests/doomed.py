"""A worker that is killed just after it has made a booking, before it can save that it has."""

import os
import sys

import uvicorn
from langgraph.store.base.batch import AsyncBatchedBaseStore as Store

from service.api import create_app
from service.tests.small_agent import small_agent

put = Store.aput


async def put_and_die(*arguments):
    await put(*arguments)
    os.kill(os.getpid(), 9)


Store.aput = put_and_die
app = create_app(agent=small_agent())
uvicorn.run(app, port=int(sys.argv[1]), loop="asyncio:SelectorEventLoop")
