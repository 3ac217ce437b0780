must_lead: nouns
delete: eliminar, eliminarlo, eliminarla, elimina, borrar, borrarlo, borra, suprimir, quitar, desinstalar, vaciar,
  mover/enviar … papelera, restablecer
verbs: enviar, envía, reenviar, mandar, publicar, pagar, comprar, reservar, pujar, ofertar, vender, responder, donar,
  transferir, retirar, suscribirse, suscribirme, suscríbete, suscribir, contratar, alquilar, renovar, recargar, canjear,
  llamar, instalar, permitir, autorizar, formatear, denunciar, cerrar … sesión/cuenta, darse/darme/dar de baja,
  realizar/confirmar/finalizar/hacer/tramitar/completar … pedido/compra/pago/reserva/oferta/puja/transferencia,
  cancelar/anular … pedido/suscripción/reserva/cuenta/plan/viaje/compra,
  iniciar/empezar/comenzar/empieza/inicia/comienza … prueba, probar/prueba/pruébalo … gratis, salir/abandonar … grupo,
  pedir ahora/ya, desactivar … cuenta
names: compra, paga, reserva, vende, publica, responde, pedir, puja
linkers: ahora, ya, con, por, este, esta, tu
not_before: no, cómo, sin, por, dónde, nunca
views: filtro, filtros, selección, búsqueda
records: historial, datos
harmless: quitar/eliminar … de/del … favoritos/carrito/cesta
stakes: pago, pedido, compra, reserva, transferencia, eliminación, suscripción, importe
topics: historial, métodos, método, ajustes, configuración, detalles
warnings: no se puede/podrá/pueden/podrán deshacer/recuperar, permanentemente, definitivamente, irreversible,
  eliminará*, borrará*, cobrará*
submits: compartir, comentar
agree: estoy seguro/segura, finalizar, listo, de acuerdo
gestures: desliza, deslizar, arrastra
offers: mes, año, al, por, mensual, anual, obtener
search: buscar, busca, búsqueda
confirm: sí, aceptar, confirmar, continuar, vale
binds: confirmar
receipt: gracias, enviado, enviada, pagado, realizado, realizada, confirmado, confirmada, completado, con éxito, exitoso
refuse: cancelar, ahora no, rechazar, no permitir, cerrar, atrás, volver, más tarde, omitir, no gracias
