"""A worker that is killed just after it has placed an order, before it can save that it has."""

import os
import sys

import uvicorn
from langgraph.store.base.batch import AsyncBatchedBaseStore as Store
from scripted import Scripted

from agent.api import create_app

put = Store.aput


async def put_and_die(*arguments):
    await put(*arguments)
    os.kill(os.getpid(), 9)


Store.aput = put_and_die
uvicorn.run(create_app(model=Scripted()), port=int(sys.argv[1]), loop="asyncio:SelectorEventLoop")
