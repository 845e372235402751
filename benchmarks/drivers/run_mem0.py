"""Drive mem0, in its own environment: `run_mem0.py build|warm|cold FOLDER`.

It stores lessons as they are (`infer=False`), so no language model is called, and embeds them with
the model that Acquis uses.
"""

import json
import sys
import time
from pathlib import Path

from fastembed import TextEmbedding
from fastembed.common.model_description import ModelSource, PoolingType
from mem0 import Memory

MODEL = "Xenova/all-MiniLM-L6-v2"


def main(action: str, folder: Path) -> None:
    TextEmbedding.add_custom_model(
        MODEL,
        pooling=PoolingType.MEAN,
        normalization=True,
        sources=ModelSource(hf=MODEL),
        dim=384,
        model_file="onnx/model_quantized.onnx",
    )
    store = {"path": str(folder / "qdrant"), "on_disk": True, "embedding_model_dims": 384}
    memory = Memory.from_config(
        {
            "embedder": {"provider": "fastembed", "config": {"model": MODEL}},
            "vector_store": {"provider": "qdrant", "config": store},
            "llm": {"provider": "openai", "config": {"api_key": "never-used"}},
            "history_db_path": str(folder / "history.db"),
        }
    )
    memory.vector_store._bm25_encoder = False  # vectors only: its fastest, and it has no setting
    if action == "build":
        for _, title, lesson in json.loads((folder / "lessons.json").read_text()):
            memory.add(f"{title}. {lesson}", user_id="bench", infer=False)
        return
    questions = json.loads((folder / "questions.json").read_text())
    timings = []
    for question in questions if action == "warm" else questions[:1]:
        start = time.perf_counter()
        found = memory.search(question, top_k=5, filters={"user_id": "bench"})["results"]
        timings.append((time.perf_counter() - start, len(found)))
    print(json.dumps(timings))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
