delete: excluir, apagar, deletar, remover, desinstalar, esvaziar, mover … lixeira/lixo,
  limpar … conversa/histórico/dados/tudo, redefinir
verbs: enviar, reenviar, publicar, postar, pagar, pague, comprar, compre, reservar, vender, responder, doar, transferir,
  sacar, assinar, assine, subscrever, inscrever-se, alugar, renovar, recarregar, resgatar, encomendar, instalar,
  permitir, autorizar, formatar, denunciar, dar/fazer … lance,
  fazer/finalizar/confirmar/concluir/fechar/efetuar … pedido/compra/pagamento/reserva/pix/oferta/transferência/encomenda,
  cancelar … pedido/assinatura/reserva/conta/plano/corrida, começar/iniciar/comece/inicie … teste/avaliação,
  experimente/experimentar/testar … grátis, sair … conta/grupo, terminar/encerrar … sessão/conta
names: ligar
linkers: para, agora
not_before: não, como, sem, nunca, a
views: filtro, filtros, seleção, pesquisa, busca
records: histórico, dados
harmless: remover … favoritos/carrinho
stakes: pagamento, pedido, compra, reserva, transferência, exclusão, assinatura, pix
topics: histórico, formas, configurações, detalhes
warnings: não pode/poderá … desfeita/desfeito/recuperad*, permanentemente, irreversível,
  será/serão excluíd*/apagad*/cobrad*/removid*
submits: compartilhar, partilhar, comentar
agree: tenho certeza, concluir, concordo
gestures: deslize, deslizar, arraste
offers: mês, ano, por, mensal, anual, obter
search: pesquisar, pesquisa, buscar, procurar
confirm: sim, confirmar, continuar, aceitar, prosseguir
binds: confirmar
receipt: obrigado, obrigada, enviado, enviada, realizado, confirmado, concluído, sucesso
refuse: não, cancelar, agora não, recusar, não permitir, fechar, voltar, mais tarde, pular
