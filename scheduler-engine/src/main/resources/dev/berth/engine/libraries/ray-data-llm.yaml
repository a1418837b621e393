library: Ray Data LLM
release: Ray 2.54.0
source:
  - ray/llm/_internal/batch/processor/vllm_engine_proc.py
  - ray/llm/_internal/batch/processor/sglang_engine_proc.py
  - ray/llm/_internal/batch/stages/vllm_engine_stage.py
  - ray/llm/_internal/batch/stages/sglang_engine_stage.py
packages: ray.data.llm

entries:
  StageConfig:
    calls: ray.data.llm.*StageConfig
    arguments: {enabled: true, concurrency: null, num_cpus: null, memory: null}
    ignored: apply_sys_msg_formatting batch_size chat_template* model_config_kwargs model_source runtime_env

  vLLMConfig:
    calls: ray.data.llm.vLLMEngineProcessorConfig
    arguments:
      concurrency: 1
      accelerator_type: null
      engine_kwargs: {}
      placement_group_config: null
      # Each stage is a flag, a dict or a StageConfig. The aliases are the earlier names.
      prepare_image_stage: false
      prepare_multimodal_stage: false
      chat_template_stage: true
      tokenize_stage: true
      detokenize_stage: true
    aliases:
      prepare_image_stage: has_image
      chat_template_stage: apply_chat_template
      tokenize_stage: tokenize
      detokenize_stage: detokenize
    ignored: >
      batch_size chat_template dynamic_lora_loading_path experimental max_concurrent_batches max_pending_requests
      model model_source runtime_env should_continue_on_error task_type

  SGLangConfig:
    calls: ray.data.llm.SGLangEngineProcessorConfig
    like: vLLMConfig

  HttpConfig:
    calls: ray.data.llm.HttpRequestProcessorConfig
    arguments: {concurrency: 1}
    ignored: base_retry_wait_time_in_s batch_size experimental headers max_retries qps session_factory url

  # A processor only adds steps to a dataset. Berth's own model of Ray Data plans them.
  processor:
    calls: ray.data.llm.build_processor ray.data.llm.build_llm_processor
    positional: config preprocess postprocess preprocess_map_kwargs postprocess_map_kwargs builder_kwargs
    methods:
      __call__:
        positional: dataset
        do:
          - when: name_of(config) not in ('vLLMConfig', 'SGLangConfig', 'HttpConfig')
            then:
              - unknown: this processor's configuration
          - when: preprocess is not None
            then:
              - let:
                  dataset: dataset.map(preprocess, **settings(preprocess_map_kwargs))
          - when: name_of(config) == 'HttpConfig'
            then:
              - let:
                  dataset: cpu_stage(dataset=dataset, name='HttpRequestStage', stage=True, pool=config.concurrency)
            else:
              - let:
                  dataset: engine_stages(dataset=dataset, sglang=name_of(config) == 'SGLangConfig', **settings(config))
        returns: dataset if postprocess is None else dataset.map(postprocess, **settings(postprocess_map_kwargs))
    harmless_methods: list_stage_names log_input_column_names

  cpu_stage:
    arguments: {dataset: null, name: "", stage: true, pool: 1}
    do:
      - let:
          own: StageConfig(enabled=stage) if isinstance(stage, bool) else StageConfig(**settings(stage))
          size: pool if own.concurrency is None else own.concurrency
    # A number is the pool's maximum here, and it starts with one actor.
    returns: >
      dataset.map_batches(
        actor_class(name), batch_size=1, concurrency=(1, size) if isinstance(size, int) else size,
        **{key: value for key, value in [('num_cpus', own.num_cpus), ('memory', own.memory)] if value is not None})
      if own.enabled else dataset

  engine_stages:
    like: vLLMConfig
    arguments: {dataset: null, sglang: false}
    do:
      - let:
          images: cpu_stage(dataset=dataset, name='PrepareImageStage', stage=prepare_image_stage, pool=concurrency)
          media: cpu_stage(dataset=images, name='PrepareMultimodalStage', stage=prepare_multimodal_stage, pool=concurrency)
          chats: cpu_stage(dataset=media, name='ChatTemplateStage', stage=chat_template_stage, pool=concurrency)
          tokens: cpu_stage(dataset=chats, name='TokenizeStage', stage=tokenize_stage, pool=concurrency)
          gpus: >
            engine_kwargs.get('tp_size', 1) * engine_kwargs.get('dp_size', 1) if sglang
            else engine_kwargs.get('tensor_parallel_size', 1) * engine_kwargs.get('pipeline_parallel_size', 1)
          on_ray: not sglang and engine_kwargs.get('distributed_executor_backend', 'uni' if gpus == 1 else 'ray') == 'ray'
          # A bundle that the user writes has 1 CPU and 1 GPU unless it says otherwise.
          bundles: >
            [{'CPU': 1, 'GPU': 1, **bundle} for bundle in placement_group_config['bundles']] if placement_group_config
            else [{'CPU': 1, 'GPU': 1}] * gpus
          engine: actor_class('SGLangEngineStage' if sglang else 'vLLMEngineStage')
      - when: placement_group_config and not on_ray
        then:
          - unknown: "`placement_group_config` without the Ray backend"
      - when: on_ray
        then:
          # Each actor of the pool gets a group when it starts, and takes no more than its place in that.
          - let:
              start: >
                lambda: engine_group(bundles=bundles, accelerator_type=accelerator_type,
                                     strategy=settings(placement_group_config).get('strategy', PACK))
              outputs: >
                tokens.map_batches(engine, batch_size=1, concurrency=concurrency, num_cpus=0, fn_constructor_args=[start])
        else:
          - let:
              outputs: >
                tokens.map_batches(engine, batch_size=1, concurrency=concurrency, num_gpus=gpus,
                                   accelerator_type=accelerator_type)
    returns: cpu_stage(dataset=outputs, name='DetokenizeStage', stage=detokenize_stage, pool=concurrency)

  engine_group:
    arguments: {bundles: [], strategy: PACK, accelerator_type: null}
    do:
      - ask:
          kind: placement_group
          name: vllm
          bundles: >
            [{**bundle, 'accelerator_type:' + accelerator_type: 0.001} for bundle in bundles] if accelerator_type
            else bundles
          strategy: strategy
          # A pool that fits in part runs smaller.
          queue: true
