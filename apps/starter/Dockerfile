FROM python:3.13-slim
WORKDIR /app
COPY pyproject.toml requirements.txt ./
RUN pip install --no-cache-dir -c requirements.txt uv \
 && uv pip install --system --no-cache --compile-bytecode -c requirements.txt -r pyproject.toml \
 && useradd --create-home agent && install -d -o agent data
COPY agent agent
COPY service service
COPY agent_replay agent_replay
COPY tests/tapes tests/tapes
USER agent
RUN python -m agent fetch
VOLUME /app/data
EXPOSE 8000
ENTRYPOINT ["python", "-m", "agent"]
CMD ["serve", "--host", "0.0.0.0"]
