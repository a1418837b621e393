library: SGLang
release: 1.0.1
source:
  - sglang/srt/arg_groups/fields/parallel.py
  - sglang/srt/entrypoints/engine.py
  - sglang/srt/ray/engine.py
packages: sglang
harmless: >
  sglang.RuntimeEndpoint sglang.assistant* sglang.function sglang.gen* sglang.image sglang.select
  sglang.set_default_backend sglang.system* sglang.user* sglang.srt.managers.io_struct sglang.srt.sampling
  sglang.srt.*hf_transformers* sglang.srt.*.protocol.* sglang.utils.*stream_and_merge

entries:
  ServerArgs:
    calls: sglang.srt.server_args.ServerArgs
    positional: model_path
    arguments:
      tp_size: 1
      pp_size: 1
      dp_size: 1
      enable_dp_attention: false
      nnodes: 1
      base_gpu_id: 0
      gpu_id_step: 1
      use_ray: false
      device: cuda
    aliases:
      tp_size: tp tensor_parallel_size
      pp_size: pp pipeline_parallel_size
      dp_size: dp data_parallel_size
    ignored: >
      abort_on_priority_when_disabled admin_api_key allow_* allowed_* api_key asr_* attention_backend
      attention_data_parallel_size attn_cp_size attn_dp_size aux_hidden_state_capture batch_notify_size
      bf16_gemm_backend boundary_reduction bucket_* c128_page_size chat_template checkpoint_* chunked_*
      completion_template constrained_* context_length cp_* cpu_offload_gb crash_dump_folder cuda_* custom_* dcp_*
      debug_* decode_* decoupled_* decrypted_* deepep_* default_* delete_ckpt_after_loading dense_dwdp_size
      detokenizer_worker_num device_lora_eviction_policy disable_* disaggregation_* dist_* dllm_* download_dir dsa_*
      dsv4_* dtype dynamic_* elastic_ep_backend elastic_ep_retiree_lifecycle elastic_ep_reuse_cuda_graph
      elastic_ep_scale_timeout enable_* encoder_bootstrap_port encoder_register_urls encoder_transfer_backend
      encoder_urls enforce_* engine_info_bootstrap_port engram_config ep ep_* eplb_* expert_* expert_parallel_size
      experts_shared_outer_loras export_* extra_metric_labels fastapi_root_path file_storage_path flashinfer_*
      flexkv_config_file forward_* fp4_gemm_runner_backend fp8_gemm_runner_backend fuseep_mode gated_launch_port gc_*
      generation_tokens_buckets grammar_backend grpc_* hf_chat_template_name hi_engram_config hicache_* hisparse_config
      host http2_* hybrid_cache_checkpoints_level image_processor_backend incremental_streaming_output
      indexer_kv_cache_dtype init_expert_location inkling2_* int8_mamba_ckpt_size is_* json_model_override_args kt_*
      kv_* language_* layernorm_sp_min_tokens limit_mm_data_per_request linear_* lm_head_vp_size lmcache_config_file
      load_* log_* log_level lora_* mamba_* max_* media_* mem_* mem_fraction min_free_slots_delay mlx_enable_sampling
      mm_* model model_* modelexpress_config modelopt_* moe_* mooncake_ib_device msprobe_dump_config nccl_init_addr
      nccl_port node_rank num_continuous_decode_steps num_reserved_decode_tokens numa_node offload_*
      optimistic_prefill_attempts otlp_* page_size paged_* ple_* port pp_async_batch_depth pp_max_micro_batch_size
      pre_warm_nccl preferred_sampling_params prefill_* priority_scheduling_preemption_threshold prompt_tokens_buckets
      qsa_indexer_dtype quantization quantization_param_path quantize_and_serve radix_* random_seed reasoning_parser
      remote_* retraction_policy return_* revision rl_* sampling_* schedule_* scheduler_recv_interval served_model_name
      server_args shared_* shortest_prefill_aging_factor show_time_cost sidecar sidecar_args skip_* sleep_on_idle
      soft_watchdog_timeout spec_trace_dir speculative_* ssl_* startup_weight_load_mode stat_loggers stream_*
      stream_interval strip_thinking_cache swa_* tbo_token_distribution_threshold tokenizer tokenizer_* tool_*
      torch_compile_max_bs torchao_config trace_modules training_free_loop triton_* trust_* uniboost_gamma unified_*
      uno_lora_path uses_mamba_radix_cache uvicorn_access_log_exclude_prefixes warmups watchdog_timeout watermark_*
      weight_* !enable_elastic*

  # Starts one scheduler for each GPU.
  schedulers:
    like: ServerArgs
    do:
      - when: device not in (None, 'cuda')
        then:
          - unknown: devices other than GPUs
      # Attention's data-parallel ranks lie inside the tensor-parallel group, and need no GPUs of their own.
      - let:
          on_each_node: tp_size * pp_size * (1 if enable_dp_attention else dp_size) // nnodes
      - when: not use_ray
        then:
          - use_gpus: (on_each_node - 1) * gpu_id_step + 1 + base_gpu_id
        else:
          - when: process.bundles is None
            then:
              - ask:
                  kind: placement_group
                  name: sglang
                  bundles: "[{'CPU': 1, 'GPU': on_each_node}] * nnodes"
                  strategy: STRICT_PACK if nnodes == 1 else SPREAD
          - unknown: whether a bundle lands on the engine's own node, which SGLang requires

  Engine:
    calls: sglang.Engine sglang.Runtime sglang.srt.entrypoints.engine.Engine
    commands:
      - sglang serve
      - python -m sglang.launch_server
    like: ServerArgs
    arguments: {server_args: null}
    do:
      - run: schedulers(**(arguments if server_args is None else settings(server_args)))
    harmless_methods: >
      async_* close_session collective_rpc encode flush_cache freeze_gc generate get_* init_weights_update_group
      *load_lora_adapter* open_session release_memory_occupation rerank resume_memory_occupation save_* score shutdown
      start_* stop_* update_weights_*

  RayEngine:
    calls: sglang.srt.ray.engine.RayEngine
    like: ServerArgs
    returns: "Engine(**{**arguments, 'use_ray': True})"
